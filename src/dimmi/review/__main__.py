"""The process of one analysis. It reads a run and a database's URL, which may hold a password, on standard input."""

import logging
import os
import sys

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    logging.getLogger("dimmi").setLevel(logging.ERROR)

    from dimmi.errors import DimmiError
    from dimmi.review.analysing import analyse
    from dimmi.store.database import connect

    run, _, database = sys.stdin.buffer.read().decode().partition(" ")
    try:
        analyse(connect(database, create=False), database, float(run))
    except DimmiError as error:
        sys.stdout.buffer.write(str(error).encode()[:2000])
        sys.exit(2)
