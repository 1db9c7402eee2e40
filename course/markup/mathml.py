"""LaTeX as MathML, which browsers draw with no script, font or network."""

import html
import re
from collections.abc import Sequence

from math_core import LatexToMathML

from course.markup.formulae import Formula
from course.markup.sanitiser import clean_mathml
from course.markup.tex_macros import Macros, TexError, parse
from course.markup.tex_respelling import respelled

MAX_FORMULA = 5000  # characters, with its macros expanded; the converter recurses on the C stack
# Wide accents count as unreliable because some fonts do not stretch them.
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
# TeX reads "95% of them" as 95 and a comment.
_PERCENTAGE = re.compile(r"\d%|\A[^\n]*(?<!\\)%[^\n]*\Z")
_STROKE = "linear-gradient(to top {},transparent 47%,currentcolor 49% 51%,transparent 53%)"
# Chromium and Safari's MathML Core has no <menclose>.
_ENCLOSURES = {
    "box": "border:1px solid;padding:0.25em",
    "updiagonalstrike": "background:" + _STROKE.format("left"),
    "downdiagonalstrike": "background:" + _STROKE.format("right"),
    "updiagonalstrike downdiagonalstrike": "background:{},{}".format(
        *map(_STROKE.format, ["left", "right"])
    ),
}


def mathml(formulae: Sequence[Formula]) -> list[str]:
    """Safe HTML for each of a cell's formulae: its drawing, or its source if that is not sure to
    be right. A macro holds from its definition to the end of the cell."""
    macros = Macros(budget=5000 + 20 * sum(len(formula.latex) + 1 for formula in formulae))
    return [_drawn(formula, macros) for formula in formulae]


def _drawn(formula: Formula, macros: Macros) -> str:
    try:
        if _PERCENTAGE.search(formula.latex):
            raise TexError("a comment that may be a percentage")
        latex = respelled(macros.expand(parse(formula.latex)))
        if len(latex) > MAX_FORMULA:
            raise TexError("too long")
        if not latex.strip():
            return ""
        drawing = _CONVERTER.convert_with_local_state(latex, displaystyle=formula.is_display)
        drawing = re.sub(r'<menclose notation="([^"]*)"', _enclosure, drawing)
        return clean_mathml(drawing.replace("</menclose>", "</mrow>"))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the converter's Rust is no Exception.
        return f'<code style="white-space:pre-wrap">{html.escape(formula.source)}</code>'


def _enclosure(found: re.Match[str]) -> str:
    return f'<mrow style="{_ENCLOSURES[found[1]]}"'
