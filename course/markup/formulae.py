"""Find the formulae in Markdown. As in JupyterLab, this comes before anything else is parsed."""

import re
from typing import NamedTuple

from course.markup.tex_macros import MAX_DEPTH

CODE = (
    r"^[ \t>]*(?:[-+*] +|\d+[.)] +)?(?P<fence>```+(?=[^`\n]*$)|~~~+).*$"
    r"(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"
)
# With one backslash, \( and \[ are Markdown's escaped brackets.
OPENER = r"\$\$?|\\\\[(\[]|\\begin\{[a-zA-Z]+\*?\}"

_CLOSERS = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
_INSIDE = r"\\\\\$(?!\$)|\\.|[{}]|`[^`\n]+`"  # Braces, and what hides a dollar
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_QUOTED = re.compile(r"[ \t]*(?:>[ \t]*)+")
_PRICES = re.compile(
    r"\$\d[^$\\^_={]*[\s/(–-]\$\d"  # $5 and $10
    r"|\$\d[^$\\^_={]*(?:[^\W\d]{2}|[.,;:!?)])\s+\(?\$[\w\\]"  # $5 for each $x$
    r"|(?<=\d)\$[,.]? [^\W\d]{2}[^$\\^_={]* [\d.,]+\$(?!\w)"  # 5$ or 10$
)


class Formula(NamedTuple):
    source: str
    """As it was typed, with its delimiters."""
    latex: str
    is_display: bool


def formula_at(text: str, start: int, opener: str) -> Formula | None:
    """The formula that `opener` begins at `start`, if its paragraph closes it."""
    if opener == "$" and _PRICES.match(text, start):
        return None
    closer = _CLOSERS.get(opener) or opener.replace("begin", "end", 1)
    end = _closer_at(text, start + len(opener), opener, closer)
    if end is None:
        return None
    source = text[start : end + len(closer)]
    latex = source[len(opener) : -len(closer)] if opener in _CLOSERS else source
    if quoted := _QUOTED.match(text, text.rfind("\n", 0, start) + 1):
        latex = re.sub(rf"\n(?:[ \t]*>){{1,{quoted[0].count('>')}}}", "\n", latex)
    return Formula(source, latex, is_display=opener not in ("$", r"\\("))


def _closer_at(text: str, start: int, opener: str, closer: str) -> int | None:
    """The first closer outside braces. If braces never balance, the first closer."""
    if text.find(closer, start) < 0:
        return None
    blank = _BLANK_LINE.search(text, start)
    marks = re.compile(rf"{re.escape(closer)}|{re.escape(opener)}|{_INSIDE}")
    first, depth = None, 0
    for mark in marks.finditer(text, start, blank.start() if blank else len(text)):
        if mark[0] == closer and not depth:
            return mark.start()
        if mark[0] == closer and first is None:
            first = mark.start()
        if mark[0] == "{" or (mark[0] == opener and opener not in _CLOSERS):
            depth += 1
        elif depth and (mark[0] == "}" or (mark[0] == closer and opener not in _CLOSERS)):
            depth -= 1
        if depth > MAX_DEPTH or (mark[0] == opener != closer and opener in _CLOSERS):
            break
    return first
