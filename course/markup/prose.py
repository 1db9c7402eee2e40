"""A Markdown cell as JupyterLab shows it, in HTML that runs nothing and fetches nothing.

Formulae and pictures are lifted out, and a marker is left for each. The rest is parsed and
sanitised. Then each marker gives way to its drawing or, in code, to what was typed.
"""

import html
import re
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from course.markup.attachments import Pictures
from course.markup.formulae import CODE, OPENER, Formula, formula_at
from course.markup.gfm import gfm
from course.markup.highlighting import MAX_FORMATTED, plain
from course.markup.mathml import mathml
from course.markup.sanitiser import clean_text

_KEY = secrets.randbelow(10**12)  # So that no writer can type a marker
_MARKER = re.compile(rf"@@{_KEY}x\d+@@")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_PASTED = re.compile(r"data:image/[\w+.-]+(?:;[\w=-]+)*?;base64,[A-Za-z0-9+/]+=*")
# Editors write a file's name into both parts as it is, whatever that does to the Markdown.
_ATTACHED = (
    r"!\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]*\])*+)\]"
    r"\((?P<address>attachment:(?:[^()\n]|\([^()\n]*\))*+)\)"
)
_LIFTED = re.compile(
    rf"{CODE}|{_ATTACHED}|(?P<opener>{OPENER})|(?P<dollar>\\\\?\$)|\\[\\`!]", re.MULTILINE
)
_TAG_OR_MARKER = re.compile(rf'<(/?)(\w+)((?:[^>"]|"[^"]*")*)>|{_MARKER.pattern}')
_MAX_ATTRIBUTE = 2000  # characters of a formula or picture that are put back into an attribute


def prose_html(
    text: str,
    attachments: Mapping[str, Any],
    *,
    allow_html: bool = False,
    wrap: Callable[[Formula, str], str] = lambda formula, drawing: drawing,
) -> str:
    """`wrap` may add to the HTML of each formula."""
    cell = _Cell(attachments)
    text = _CONTROL.sub("", re.sub(r"\r\n?", "\n", text)).encode(errors="replace").decode()
    lifted = _PASTED.sub(cell.lift_pasted, text)
    if len(lifted) <= MAX_FORMATTED:
        try:
            unsafe = gfm(cell.lift(lifted), cell.picture, allow_html=allow_html)
            # One long address, cited many times, could otherwise make a page of any size.
            if len(unsafe) < 10_000 + 100 * len(lifted):
                return cell.put_back(clean_text(unsafe), wrap)
        except Exception:  # One odd answer must not stop the class's grading or feedback.
            pass
    pictures = Pictures(attachments)
    for pasted in _PASTED.findall(text):
        pictures.add(pasted, pasted)
    shown = "".join(pictures.html(address, "") for address in pictures.held)
    return str(plain(_PASTED.sub("data:…", text))) + shown


class _Cell:
    """What has been lifted out of one cell, by marker."""

    def __init__(self, attachments: Mapping[str, Any]) -> None:
        self._pictures = Pictures(attachments)
        self._typed: dict[str, str] = {}
        self._formulae: dict[str, Formula] = {}
        self._images: dict[str, tuple[str, str, str, str]] = {}
        self._dollars: set[str] = set()

    def lift_pasted(self, found: re.Match[str]) -> str:
        """A picture as Colab pastes it. It does not count towards the length of the cell."""
        marker = self._marker(found[0])
        self._pictures.add(marker, found[0])
        return marker

    def lift(self, text: str) -> str:
        pieces, position = [], 0
        while found := _LIFTED.search(text, position):
            typed = left = found[0]
            if found["opener"] and (formula := formula_at(text, found.start(), found["opener"])):
                typed, left = formula.source, self._marker(formula.source)
                self._formulae[left] = Formula(self._typed[left], *formula[1:])
            elif found["address"] and self._pictures.find(found["address"]):
                left = self.picture(found["address"], found["label"], "", "", typed)
            elif found["dollar"]:
                self._dollars.add(left := self._marker(typed))
            pieces += [text[position : found.start()], left]
            position = found.start() + len(typed)
        return "".join(pieces) + text[position:]

    def picture(self, address: str, label: str, width: str, height: str, typed: str = "") -> str:
        if address not in self._pictures.held:
            address = self._as_typed(address)
        label = self._as_typed(label)
        marker = self._marker(typed or f"[picture: {label}]")
        self._images[marker] = (address, label, width, height)
        return marker

    def put_back(self, clean: str, wrap: Callable[[Formula, str], str]) -> str:
        """`clean` is the sanitiser's output, so its tags are balanced and its values quoted."""
        in_text, in_code = [], 0
        for found in _TAG_OR_MARKER.finditer(clean):
            if found[2] in ("code", "pre"):
                in_code += -1 if found[1] else 1
            elif not found[2] and not in_code:
                in_text.append(found[0])
        drawn = {marker: self._formulae[marker] for marker in in_text if marker in self._formulae}
        drawings = map(wrap, drawn.values(), mathml(list(drawn.values())))
        shown = dict(zip(drawn, drawings, strict=True))
        for marker in in_text:
            if marker in self._images:
                shown[marker] = self._pictures.html(*self._images[marker])
            elif marker in self._dollars:
                shown[marker] = "$"

        def restored(found: re.Match[str]) -> str:
            if not found[2]:
                return shown[found[0]] if found[0] in shown else html.escape(self._typed[found[0]])
            name = "h4" if re.fullmatch(r"h\d", found[2]) else found[2]  # Below the page's own
            return f"<{found[1]}{name}{self._as_typed(found[3], html.escape)}>"

        return _TAG_OR_MARKER.sub(restored, clean)

    def _marker(self, typed: str) -> str:
        marker = f"@@{_KEY}x{len(self._typed)}@@"
        self._typed[marker] = _MARKER.sub(lambda found: self._typed[found[0]], typed)
        return marker

    def _as_typed(self, text: str, escape: Callable[[str], str] = str) -> str:
        return _MARKER.sub(lambda found: escape(self._typed[found[0]][:_MAX_ATTRIBUTE]), text)
