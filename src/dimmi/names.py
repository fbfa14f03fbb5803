"""The first part of an intent's name, and of a language's code."""


def family_of(intent: str) -> str:
    """`faq` for `faq/hours`. A name without a slash is its own family."""
    return intent.partition("/")[0]


def base_language(code: str) -> str:
    """`pt` for `pt-BR`."""
    return code.partition("-")[0]
