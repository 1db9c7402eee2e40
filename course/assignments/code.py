"""What a code cell defines, uses and imports, found without running it."""

import ast
import contextlib
import functools
import re
import symtable
import warnings
from typing import NamedTuple

_IPYTHON_LINE = re.compile(r"^([ \t]*)(?:[%!?].*|[\w.]+\?+ *)$", re.MULTILINE)
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (*_IMPORTS, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


class Statement(NamedTuple):
    source: str
    line: int
    is_import: bool
    is_definition: bool
    """An import, a function, a class or an assignment."""


@functools.lru_cache(maxsize=512)
def _parsed(source: str) -> tuple[list[Statement], symtable.SymbolTable | None]:
    for python in (source, _IPYTHON_LINE.sub(r"\1pass", source)):
        with (
            contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            lines = python.encode().splitlines()
            found = [_statement(node, lines) for node in ast.parse(python).body]
            return found, symtable.symtable(python, "<cell>", "exec")
    return [], None


def _statement(node: ast.stmt, lines: list[bytes]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]  # Columns count bytes.
    own[0] = own[0][node.col_offset :]
    source = b"\n".join(own).decode()
    return Statement(source, first, isinstance(node, _IMPORTS), isinstance(node, _DEFINITIONS))


def statements(source: str) -> list[Statement]:
    """The top-level statements; none if the cell is not Python."""
    return _parsed(source)[0]


def imports(source: str) -> list[str]:
    return [statement.source for statement in statements(source) if statement.is_import]


def bound_names(source: str) -> set[str]:
    """The global names that the cell assigns, defines or imports."""
    table = _parsed(source)[1]
    if table is None:  # A cell with a syntax error is still an attempt at its functions.
        return set(re.findall(r"^def (\w+)", source, re.MULTILINE))
    return {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}


def used_names(source: str) -> set[str]:
    """The global names that the cell or its functions read."""
    top = _parsed(source)[1]
    tables = [top] if top else []
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {s.get_name() for s in symbols if s.is_referenced() and s.is_global()}
