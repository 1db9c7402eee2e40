"""LaTeX as MathML, which browsers draw with no script, font or network."""

import functools
import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 2000  # characters
# Macros that call each other can make a short formula expand without end.
_DEFINES_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)")
# latex2mathml lacks the first of each pair, or sets it in italics.
_RESPELLINGS = [
    (re.compile(r"\{aligned\}"), "{align*}"),
    (re.compile(r"\\(begin|end)\{equation\*?\}"), ""),
    (re.compile(r"\\mathrm\{(\w)\}"), r"\\text{\1}"),
]


@functools.lru_cache(maxsize=1024)
def mathml(latex: str, display: str) -> str:
    """The formula, or its source if it cannot be drawn. The result still needs sanitising."""
    source = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _DEFINES_MACRO.search(latex):
        return source
    for pattern, replacement in _RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    try:
        formula = convert_to_element(latex, display=display)
        for element in formula.iter():
            # The library's own `convert` unescapes its whole output, so \text{<b>} becomes a tag.
            element.text = html.unescape(element.text or "")
            if element.tag == "mi" and len(element.text) > 1 and element.text.isalpha():
                element.tag = "mo"  # Otherwise \ln a reads "lna".
                element.attrib.update(lspace="0.15em", rspace="0.15em")
        return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
    except Exception:  # Its errors have no common base.
        return source
