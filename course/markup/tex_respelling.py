"""LaTeX as MathJax takes it, in the spelling that the converter knows."""

import re
from collections import deque

from course.markup.tex_macros import MAX_DEPTH, Node, TexError, argument, option, take, word

_SYNONYMS = {
    r"\AA": r"\text{Å}",
    r"\Arrowvert": r"\Vert",
    r"\arrowvert": r"\vert",
    r"\celsius": r"{{}^\circ\mathrm{C}}",
    r"\centerdot": r"\cdot",
    r"\centernot": r"\not",
    r"\degree": r"{{}^\circ}",
    r"\dotsb": r"\cdots",
    r"\dotsc": r"\ldots",
    r"\dotsi": r"\cdots",
    r"\dotsm": r"\cdots",
    r"\dotso": r"\ldots",
    r"\framebox": r"\fbox",
    r"\hbox": r"\text",
    r"\intop": r"\int\limits",
    r"\LaTeX": r"\text{LaTeX}",
    r"\mathbfit": r"\boldsymbol",
    r"\mathnormal": r"\mathit",
    r"\mathup": r"\mathrm",
    r"\mbox": r"\text",
    r"\micro": r"\text{µ}",
    r"\ohm": r"\Omega",
    r"\pmb": r"\boldsymbol",
    r"\shortmid": r"\mid",
    r"\shortparallel": r"\parallel",
    r"\smallsetminus": r"\setminus",
    r"\stackbin": r"\overset",
    r"\TeX": r"\text{TeX}",
    r"\textdegree": r"{{}^\circ}",
    r"\textnormal": r"\text",
    r"\textup": r"\text",
    r"\thickapprox": r"\approx",
    r"\thicksim": r"\sim",
    r"\varpropto": r"\propto",
    "°": r"{{}^\circ}",
}
# These change only size, spacing or automatic numbering, which JupyterLab leaves off.
_IGNORED = re.compile(
    r"\\(nonumber|notag|allowbreak|nobreak|strut|displaylines|vcenter|smash|hfill|math[clr]lap"
    r"|[tT]iny|(script|footnote|normal)size|small|[lL]arge|LARGE|[hH]uge)"
)
_IGNORED_WITH_ARGUMENT = {r"\label", r"\require", r"\leftroot", r"\uproot"}
# The converter takes these, but would draw "(??)" or expand them without a bound.
_REFUSED = re.compile(r"\\(eqref|ref|[egx]?def|let|global|(new|renew|provide)command)(?![a-zA-Z])")
_TEXT = re.compile(r"\\(text(rm|bf|it|sf|tt)?|emph|fbox)")
_UPRIGHT = re.compile(r"\\up(alpha|beta|gamma|delta|lambda|mu|nu|pi|sigma|tau|theta|chi)")
_SIZED = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
# Without the braces, the converter would swallow a space after an escaped sign.
_IN_TEXT = {typed: rf"\{typed[-1]}{{}}" for typed in (*"_&#", *(rf"\{sign}" for sign in "_&#%${}"))}
_IN_TEXT[r"\AA"] = "Å"
_LINE_ENDS = (r"\\", r"\cr", r"\newline")
_PLAIN_TEX = {r"\matrix": "matrix", r"\pmatrix": "pmatrix", r"\eqalign": "aligned"}
_ALIGNED = {"align", "aligned", "alignat", "alignedat", "flalign", "split"}
_CENTRED = {"equation", "displaymath", "gather", "gathered", "multline", "multlined"}


def respelled(nodes: list[Node]) -> str:
    latex = _environment("equation", deque(nodes), 0, is_closed=False)
    if refused := _REFUSED.search(latex):
        raise TexError(refused[0])
    return latex


def _group(nodes: list[Node], depth: int) -> str:
    return f"{{{_environment('equation', deque(nodes), depth + 1, is_closed=False)}}}"


def _environment(name: str, rest: deque[Node], depth: int, *, is_closed: bool = True) -> str:
    """Take the body of an environment from `rest`, and its `\\end` if it `is_closed`."""
    if depth > MAX_DEPTH:
        raise TexError("too deep")
    kind = name.removesuffix("*")
    columns = ""
    if kind in ("array", "aligned", "alignedat", "gathered") and rest and rest[0] == "[":
        _drop_placement(rest)
    if kind in ("array", "darray", "subarray", "alignat", "alignedat"):
        columns = word(argument(rest)).replace(" ", "")
    rows, tags = _rows(rest, name if is_closed else None, depth)
    width = max(map(len, rows))

    if kind in _CENTRED and width > 1:
        raise TexError("& outside an alignment")
    if kind in _CENTRED and len(rows) == 1:
        return rows[0][0] + tags.get(0, "")
    if kind in _ALIGNED:
        name, columns, width = "aligned", "", width + width % 2
    elif kind in _CENTRED:
        name, columns = "darray", "cr" if tags else "c"
    elif kind == "eqnarray":
        name, columns, width = "darray", "rclr" if tags else "rcl", 3
    elif kind in ("smallmatrix", "subarray"):
        name, columns = "array", columns or "c" * width
        rows = [[rf"\scriptstyle {cell}" for cell in row] for row in rows]
    else:
        width = 0  # It has no column for tags.
    for number, tag in tags.items():
        if width:
            rows[number] += [""] * (width + 1 - len(rows[number]))
        rows[number][-1] += tag
    body = r"\\ ".join("&".join(row) for row in rows)
    return rf"\begin{{{name}}}{f'{{{columns}}}' if columns else ''} {body}\end{{{name}}}"


def _drop_placement(rest: deque[Node]) -> None:
    if list(rest)[1:3] in (["t", "]"], ["b", "]"], ["c", "]"]):
        option(rest)


def _rows(rest: deque[Node], end: str | None, depth: int) -> tuple[list[list[str]], dict[int, str]]:
    """Each row's cells, and the tags by row."""
    rows, tags = [[""]], {}
    while rest:
        node = rest.popleft()
        if node == r"\end" and end and word(argument(rest)) == end:
            end = None
            break
        if node in _LINE_ENDS:
            _drop_row_spacing(rest)
            rows.append([""])
        elif node == "&":
            rows[-1].append("")
        elif node == r"\tag":
            label = argument(rest) if take(rest, "*") else ["(", *argument(rest), ")"]
            if len(rows) - 1 in tags:
                raise TexError("two tags")
            tags[len(rows) - 1] = r"\qquad" + _text(r"\text", label, depth)
        else:
            rows[-1][-1] += _item(node, rest, depth)
    if end:
        raise TexError(f"{end} is not ended")
    if len(rows) > 1 and not "&".join(rows[-1]).strip() and len(rows) - 1 not in tags:
        rows.pop()
    return rows, tags


def _drop_row_spacing(rest: deque[Node]) -> None:
    """The `[2pt]` of `\\\\[2pt]`. After a space, a bracket is part of the next row."""
    if (
        rest
        and rest[0] == "["
        and not re.fullmatch(r"-?[\d.]+ ?[a-z]{2}", word(option(rest) or []))
    ):
        raise TexError("not a length")


def _item(node: Node, rest: deque[Node], depth: int) -> str:
    """One token or group, with any arguments that it needs from `rest`."""
    if isinstance(node, list):
        return _group(node, depth)
    node = _SYNONYMS.get(node, node)
    if not node.startswith("\\"):
        return node
    if node in _IGNORED_WITH_ARGUMENT:
        argument(rest)
    elif node == r"\smash":
        option(rest)
    if _IGNORED.fullmatch(node) or node in _IGNORED_WITH_ARGUMENT:
        return ""
    if node == r"\begin":
        return f"{{{_environment(word(argument(rest)), rest, depth + 1)}}}"
    if node in _PLAIN_TEX:
        return _environment(_PLAIN_TEX[node], deque(argument(rest)), depth + 1, is_closed=False)
    if node == r"\substack":
        return _environment("smallmatrix", deque(argument(rest)), depth + 1, is_closed=False)
    if node == r"\cancelto":
        value, cancelled = (_group(argument(rest), depth) for _ in range(2))
        return rf"{{\cancel{cancelled}^{value}}}"
    if greek := _UPRIGHT.fullmatch(node):
        return rf"{{\mathrm{{\{greek[1]}}}}}"
    if node == r"\unicode":
        return rf"\text{{{_character(word(argument(rest)))}}}"
    if _TEXT.fullmatch(node):
        return _text(node, argument(rest), depth)
    if _SIZED.fullmatch(node):
        for bracket, name in (("<", r"\langle"), (">", r"\rangle")):
            if take(rest, bracket):
                return f"{node}{name} "
    if node == r"\hspace":
        take(rest, "*")
    if node == r"\operatorname" and take(rest, "*"):
        return r"\operatorname*"
    return f"{node} " if node[-1].isalpha() else node


def _character(code: str) -> str:
    found = re.fullmatch(r"0?x([0-9a-fA-F]{1,5})|([0-9]{1,6})", code)
    character = found and chr(int(found[1], 16) if found[1] else int(found[2]))
    if not character or character.isascii() or not character.isprintable():
        raise TexError("not a symbol")
    return character


def _text(command: str, nodes: list[Node], depth: int) -> str:
    """The converter has no maths inside text, so the text is split around it."""
    if command == r"\fbox":
        return r"\boxed" + _text(r"\text", nodes, depth)
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node in ("$", r"\(", r"\)"):
            parts.append([])
        else:
            parts[-1].append(node)
    if len(parts) % 2 == 0:
        raise TexError("maths in text is not closed")
    pieces = (
        _group(part, depth) if i % 2 else f"{command}{{{_words(part)}}}"
        for i, part in enumerate(parts)
        if part
    )
    return f"{{{''.join(pieces)}}}"


def _words(nodes: list[Node]) -> str:
    words = ""
    for before, node in zip(["", *nodes], nodes, strict=False):
        if isinstance(node, list):
            words += f"{{{_words(node)}}}"
        elif (before, node) != (r"\AA", " "):
            words += _IN_TEXT.get(node, node)
    return words
