"""Texts as other programs count and cut them. JavaScript, Java and .NET take an emoji for two characters."""


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(text: str, offset: int) -> int:
    """The place in a text that those programs call `offset`."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * max(offset, 0)].decode("utf-16-le", "replace"))


def encodable(text: str) -> str:
    """With "?" for each half of an emoji, which is valid in JSON and not in UTF-8."""
    return text.encode(errors="replace").decode()
