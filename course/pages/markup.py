"""Markdown, code and pictures as HTML that runs nothing and fetches nothing."""

import base64
import functools
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import nh3
import pygments
from markupsafe import Markup, escape
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course.assignments.cells import as_text
from course.pages.mathml import mathml

MAX_FORMATTED = 20_000  # characters; a longer cell is shown whole, as plain text
_ATTACHMENT = "attachment:"
_LINKS = ("http://", "https://", "mailto:")
_TEXT_TAGS = """a b blockquote br code dd del dl dt em h4 hr i img kbd li ol p pre span strong
    sub sup table tbody td th thead tr ul"""
_MATH_TAGS = """math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle
    msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATH_ATTRIBUTES = """accent accentunder columnalign display displaystyle fence form largeop
    linethickness lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy"""
_TAGS = {*_TEXT_TAGS.split(), *_MATH_TAGS.split()}
_ATTRIBUTES = {
    **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    "mspace": {"width"},
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "span": {"class"},
}
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True, classprefix="py-")


class _Renderer(HTMLRenderer):
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<h4>{text}</h4>"  # Below the page's own headings

    def block_code(self, code: str, info: str | None = None) -> str:
        return str(highlighted(code) if info in ("python", "py") else _plain(code))

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith(_ATTACHMENT):
            return f'<img src="{escape(url)}" alt="{escape(Markup(text).striptags())}">'
        return self.link(f"[picture: {text}]", url)

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


@functools.cache
def _parser(allow_html: bool) -> MarkdownWithMath:
    """nbconvert's, so that formulae are found where Formgrader finds them."""
    return MarkdownWithMath(_Renderer(escape=not allow_html))


def markdown(
    text: str, attachments: Mapping[str, Any] | None = None, *, allow_html: bool = False
) -> Markup:
    """Sanitised HTML. Without `allow_html`, tags that the writer typed are shown as text."""
    if len(text) > MAX_FORMATTED:
        return _plain(text)
    pictures = _pictures(attachments or {})

    def checked(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return pictures.pop(unquote(value), None)  # Once each, or a page could be any size.
        if attribute == "href":
            return value if value.startswith(_LINKS) else None
        return value if attribute != "class" or value.startswith("py-") else None

    try:
        unsafe = _parser(allow_html).render(text)
    except Exception:  # One odd answer must not stop the class's feedback.
        return _plain(text)
    schemes = {"http", "https", "mailto", "attachment"}
    return Markup(
        nh3.clean(
            unsafe, _TAGS, attributes=_ATTRIBUTES, attribute_filter=checked, url_schemes=schemes
        )
    )


def highlighted(code: str) -> Markup:
    if len(code) > MAX_FORMATTED:
        return _plain(code)
    return Markup(f"<pre>{pygments.highlight(code, _LEXER, _FORMATTER)}</pre>")


def with_code(text: str) -> Markup:
    """Plain text in which `this` is code, as the checks write it."""
    pieces = enumerate(text.split("`") if text.count("`") % 2 == 0 else [text])
    return Markup().join(Markup("<code>%s</code>") % p if i % 2 else p for i, p in pieces)


def svg_address(svg: str) -> str:
    """For an `<img>`, inside which no script runs."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def image_address(bundle: Mapping[str, Any]) -> str | None:
    """The PNG or JPEG of an output or an attachment."""
    kind = next((kind for kind in ("image/png", "image/jpeg") if kind in bundle), None)
    return kind and f"data:{kind};base64,{''.join(as_text(bundle[kind]).split())}"


def _pictures(attachments: Mapping[str, Any]) -> dict[str, str | None]:
    return {_ATTACHMENT + name: image_address(bundle) for name, bundle in attachments.items()}


def _plain(text: str) -> Markup:
    return Markup("<pre>%s</pre>") % text
