"""Other people's text, made safe to print."""


def printable(text: str) -> str:
    """Line breaks, escapes and other control characters become spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
