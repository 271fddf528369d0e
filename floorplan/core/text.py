"""Words for people."""

import unicodedata


def printable(text: str) -> str:
    """A file's name may hold control codes and stray bytes, which XML and terminals cannot."""
    return "".join(
        "\ufffd" if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter
        for letter in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
