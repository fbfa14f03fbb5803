"""The training process: a data set on each line of standard input; a user's mistake on standard output."""

import sys

from dimmi.errors import DimmiError
from dimmi.nlu.learning import learn
from dimmi.training.models import as_json, keep

try:
    for line in sys.stdin.buffer:
        dataset = as_json().validate_json(line)
        keep(learn(dataset), dataset)
except (DimmiError, OSError) as error:
    sys.stdout.buffer.write(str(error).encode())
    sys.exit(2)
except KeyboardInterrupt:
    sys.exit(130)
