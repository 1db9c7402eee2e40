"""A cell's pictures as `<img>` tags that carry their own data."""

import base64
import re
import unicodedata
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote, unquote

from course.assignments.cells import as_text

_KINDS = [
    f"image/{kind}" for kind in ("png", "jpeg", "jpg", "gif", "webp", "avif", "bmp", "svg+xml")
]
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")
_SIZE = re.compile(r"\d{1,4}(\.\d+)?(%|px)?")
_REPEATS = 200_000  # characters that repeated pictures may add, besides three more of each


def svg_address(svg: str) -> str:
    """For an `<img>`, inside which no script runs."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def image_address(bundle: Mapping[str, Any]) -> str | None:
    """The picture of an output or an attachment, as a `data:` address."""
    for kind in _KINDS:
        data = as_text(bundle.get(kind))
        if kind == "image/svg+xml" and data.lstrip("\ufeff \n").startswith("<"):
            return svg_address(data.lstrip("\ufeff \n"))
        if _BASE64.fullmatch(data := "".join(data.split())):
            return f"data:{kind};base64,{data}"
    return None


class Pictures:
    """The pictures that one cell holds, by the address that its text gives for them."""

    def __init__(self, attachments: Mapping[str, Any]) -> None:
        self.held: dict[str, str] = {}
        self._shown: set[str] = set()
        self._allowance = _REPEATS
        for name, bundle in attachments.items():
            if isinstance(bundle, Mapping) and (data := image_address(bundle)):
                self.add(f"attachment:{name}", data)
        # Editors differ in whether they percent-encode the name, the address or both.
        self._by_plain_name = {_plain(address): data for address, data in self.held.items()}

    def add(self, address: str, data: str) -> None:
        self.held[address] = data
        self._allowance += 3 * len(data)

    def find(self, address: str) -> str | None:
        return (
            self.held.get(address)
            or self.held.get(unquote(address))
            or self.held.get(quote(address, safe=":"))
            or self._by_plain_name.get(_plain(address))
        )

    def html(self, address: str, label: str, width: str = "", height: str = "") -> str:
        """The picture, or words that say which one it is. Nothing is fetched."""
        data = self.find(address)
        if data is None and address.lower().startswith("data:image/svg+xml"):
            data = svg_address(unquote(address.partition(",")[2]))
        if data is None:
            words = escape(f"[picture: {label or address[:200]}]")
            if not re.match("https?://", address):
                return words
            return f'<a href="{escape(address)}" rel="noopener noreferrer">{words}</a>'
        if data in self._shown:
            if len(data) > self._allowance:  # Otherwise a short cell could make a page of any size.
                return escape(f"[picture, as above: {label}]")
            self._allowance -= len(data)
        self._shown.add(data)
        sizes = (("width", width), ("height", height))
        size = "".join(f' {side}="{value}"' for side, value in sizes if _SIZE.fullmatch(value))
        return f'<img src="{escape(data)}" alt="{escape(label)}"{size}>'


def _plain(address: str) -> str:
    """macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", unquote(address))
