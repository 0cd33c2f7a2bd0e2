"""Colour in a terminal."""


def painted(text: str, style: str, colour: bool) -> str:
    """`style` is the terminal's code, such as "1;31" for bold red."""
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text
