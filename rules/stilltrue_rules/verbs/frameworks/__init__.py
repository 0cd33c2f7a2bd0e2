"""Models of argparse, Click and Typer, with which the interpreter reads a program's commands."""
