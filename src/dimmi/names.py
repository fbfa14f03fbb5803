"""The first part of an intent's name and of a language's code, a name that is still free, and one given twice."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count


def family_of(intent: str) -> str:
    """`faq` for `faq/hours`. A name without a slash is its own family."""
    return intent.partition("/")[0]


def base_language(code: str) -> str:
    """`pt` for `pt-BR`."""
    return code.partition("-")[0]


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1 and name), None)


def free_name(stem: str, is_taken: Callable[[str], object], gap: str = "_") -> str:
    """`stem`, or else `stem_2` and so on."""
    names = (f"{stem}{gap}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not is_taken(name))
