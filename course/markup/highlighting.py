"""Source code as HTML."""

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

MAX_FORMATTED = 50_000  # characters; a longer cell is shown whole, as plain text
_FORMATTER = HtmlFormatter(nowrap=True, classprefix="py-")


def highlighted(code: str) -> Markup:
    if len(code) > MAX_FORMATTED:
        return plain(code)
    return Markup(f"<pre>{pygments.highlight(code, PythonLexer(), _FORMATTER)}</pre>")


def plain(text: str) -> Markup:
    return Markup("<pre>%s</pre>") % text
