"""The command line: parse and print."""

from course.cli.commands import main

__all__ = ["main"]
