"""The tags, attributes and styles that can neither run nor fetch anything."""

import re

import nh3

_TEXT_TAGS = """a abbr b big blockquote br caption center cite code col colgroup dd del details
    dfn div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre q s
    samp section small span strike strong sub summary sup table tbody td tfoot th thead tr tt
    u ul var wbr"""
TAGS = frozenset(_TEXT_TAGS.split())
_ATTRIBUTES = {
    "*": {"align", "style", "title"},
    "a": {"href"},
    "font": {"color"},
    "ol": {"start", "type"},
    "span": {"class"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_MATH_TAGS = """math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow
    mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none
    b code em i"""
_MATH_ATTRIBUTES = """accent accentunder depth display displaystyle form height largeop
    linethickness lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy
    style symmetric voffset width"""
_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"py-\w\w?")
_TEXT_STYLE = re.compile(
    r"\s*(color|background(-color)?|font-(style|weight)|text-(align|decoration))\s*:"
    r"\s*([#\w -]+|(rgb|hsl)a?\([\d\s.,%]+\))\s*",
    re.IGNORECASE,
)
_MATH_STYLE = re.compile(r"(?:[\w\s#%.,:;-]|linear-gradient\(|\))*")


def _text_attribute(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "href":
        return value if _LINK.match(value) else None
    if attribute == "class":
        return value if _HIGHLIGHT.fullmatch(value) else None
    if attribute == "style":
        return ";".join(filter(_TEXT_STYLE.fullmatch, value.split(";"))) or None
    return value


def _math_attribute(tag: str, attribute: str, value: str) -> str | None:
    return value if attribute != "style" or _MATH_STYLE.fullmatch(value) else None


clean_text = nh3.Cleaner(
    tags=set(TAGS),
    attributes=_ATTRIBUTES,
    attribute_filter=_text_attribute,
    set_tag_attribute_values={"details": {"open": ""}},  # Or a marker could miss what is in it.
).clean
clean_mathml = nh3.Cleaner(
    tags=set(_MATH_TAGS.split()),
    attributes={"*": set(_MATH_ATTRIBUTES.split())},
    attribute_filter=_math_attribute,
).clean
