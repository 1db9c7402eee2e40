"""A student's Markdown cell for Formgrader, which renders it with nbconvert and no filter."""

import html
import re
from collections.abc import Mapping
from typing import Any

from course.markup.formulae import Formula
from course.markup.prose import prose_html

# Formgrader's MathJax must leave it alone, and nothing in it may be drawn over the marks.
_BOX = (
    '<div class="tex2jax_ignore" style="contain:paint;overflow:auto hidden;padding:2px 0">{}</div>'
)
_FONTS = "'STIX Two Math','Cambria Math','Latin Modern Math','DejaVu Math TeX Gyre',math"
# A blank line would end the block of HTML, nbconvert deletes "files/" from what looks like an
# address, and JupyterLab would lift maths out of the tags.
_REWRITTEN = re.compile(r"[\n$\\\x85\u2028\u2029]|(?<=files)/")
_MANY_BRACKETS = 50  # From each "[", nbconvert searches the rest of the line.


def inert_cell(source: str, attachments: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The source and attachments to store: the feedback page's HTML, pictures included, as one
    block that nbconvert passes through."""
    body = prose_html(source, attachments, wrap=_for_either_viewer).strip()
    # Formgrader's own colours for code
    body = body.replace("<pre>", '<pre class="highlight">').replace(
        '<span class="py-', '<span class="'
    )
    body = _REWRITTEN.sub(lambda found: f"&#{ord(found[0])};", body)
    if body.count("[") > _MANY_BRACKETS:
        body = body.replace("[", "&#91;")
    return _BOX.format(body) if body else "", {}


def _for_either_viewer(formula: Formula, drawing: str) -> str:
    """Formgrader also opens the notebook in JupyterLab, whose sanitiser would flatten MathML to
    its digits and letters. It drops `all:unset` and the tags of a template too, so there
    the drawing is hidden and the LaTeX is typeset."""
    if drawing.startswith("<code"):
        return drawing
    fence = "$$" if formula.is_display else "$"
    style = f"font-family:{_FONTS}" + (";margin:0.7em 0" if formula.is_display else "")
    drawing = drawing.replace("<math", f'<math style="{style}"', 1)
    return (
        f'<span hidden="hidden" style="all:unset">{drawing}</span>'
        f"<template>{html.escape(fence + formula.latex + fence)}</template>"
    )
