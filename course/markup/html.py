"""Markdown, code and pictures as HTML that runs nothing and fetches nothing."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from course.markup.attachments import image_address, svg_address
from course.markup.highlighting import MAX_FORMATTED, highlighted
from course.markup.prose import prose_html

__all__ = ["MAX_FORMATTED", "highlighted", "image_address", "markdown", "svg_address", "with_code"]


def markdown(
    text: str, attachments: Mapping[str, Any] | None = None, *, allow_html: bool = False
) -> Markup:
    """Sanitised HTML. A tag that is not harmless is shown as text, or with `allow_html` dropped."""
    return Markup(prose_html(str(text), attachments or {}, allow_html=allow_html))


def with_code(text: str) -> Markup:
    """Plain text in which `this` is code, as the checks write it."""
    pieces = enumerate(text.split("`") if text.count("`") % 2 == 0 else [text])
    return Markup().join(Markup("<code>%s</code>") % p if i % 2 else p for i, p in pieces)
