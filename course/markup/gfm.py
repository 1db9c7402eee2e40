"""GitHub's Markdown, which is JupyterLab's, as HTML that still needs sanitising."""

import functools
import html
import re
from collections.abc import Callable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from course.markup.highlighting import highlighted, plain
from course.markup.sanitiser import TAGS

Picture = Callable[[str, str, str, str], str]
"""Gives what stands for a picture, from its address, label, width and height."""

_ATTRIBUTE = re.compile(r"""([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+)))?""")
_TAG = re.compile(
    r"""<!--.*?-->|</?([a-zA-Z][\w-]*)((?:[^<>"']|"[^"]*"|'[^']*')*+)>|<""", re.DOTALL
)
_MAX_NESTING = 40
_SWITCHES = {"open", "nowrap", "noshade", "reversed", "markdown", "border", "alt"}


def gfm(text: str, picture: Picture, *, allow_html: bool) -> str:
    parser = _parser(has_links="://" in text or "mailto:" in text)
    return parser.render(text, {"picture": picture, "allow_html": allow_html})


class _Parser(MarkdownIt):
    """Addresses stay as they were typed. The sanitiser judges them."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@functools.cache
def _parser(has_links: bool) -> MarkdownIt:
    """Looking for bare addresses is slow to start, and most answers have none."""
    parser = _Parser(
        "gfm-like2", {"alerts": False, "linkify": has_links, "maxNesting": _MAX_NESTING}
    )
    if has_links and parser.linkify:
        parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # plot.py is no address.
    parser.core.ruler.after("block", "surplus_cells", _keep_surplus_cells)
    parser.core.ruler.after("block", "depth", _refuse_deep_nesting)
    rules = {
        "code_block": _code,
        "fence": _code,
        "html_block": _html,
        "html_inline": _html,
        "image": _image,
        "list_item_open": _list_item,
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _refuse_deep_nesting(state: StateCore) -> None:
    """The parser drops whatever lies deeper than its limit."""
    if any(token.level >= _MAX_NESTING - 1 for token in state.tokens):
        raise RecursionError("nested too deeply")


def _keep_surplus_cells(state: StateCore) -> None:
    """GFM drops the end of a row with too many cells, such as one with P(a|D) outside maths."""
    lines = state.src.split("\n")
    row: list[Token] = []
    for token in state.tokens:
        if token.type == "tr_open":
            row = []
        elif token.type == "inline":
            row.append(token)
        elif token.type == "tr_close" and row and row[-1].map:
            cells = escapedSplit(lines[row[-1].map[0]].lstrip(" \t>").removeprefix("|"))
            if surplus := "|".join(cells[len(row) :]).rstrip("| \t"):
                row[-1].content += f" |{surplus}"


def _code(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    is_python = token.info.strip().lower() in ("python", "python3", "py", "ipython", "ipython3")
    return str(highlighted(token.content) if is_python else plain(token.content))


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    return env["picture"](token.attrs["src"], token.content, "", "")


def _list_item(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return {True: "<li>☑ ", False: "<li>☐ ", None: "<li>"}[tokens[index].meta.get("checked")]


def _html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    def tag(found: re.Match[str]) -> str:
        name = (found[1] or "").lower()
        pairs = _ATTRIBUTE.findall(found[2] or "")
        attributes = {key.lower(): html.unescape("".join(values)) for key, *values in pairs}
        # "a<b and c>d" is prose, and an event handler is worth the marker's notice.
        is_harmless = all(
            (value or key in _SWITCHES or f"{key}=" in found[2]) and not key.startswith("on")
            for key, value in attributes.items()
        ) and not _ATTRIBUTE.sub("", found[2] or "").strip("/;, \t\n")
        if name == "img" and (is_harmless or env["allow_html"]):
            parts = (attributes.get(key, "") for key in ("src", "alt", "width", "height"))
            return env["picture"](*parts)
        if env["allow_html"] or found[0].startswith("<!--") or (name in TAGS and is_harmless):
            return found[0]
        return html.escape(found[0])

    return _TAG.sub(tag, tokens[index].content)
