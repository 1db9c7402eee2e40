"""Take the columns of remarks out of a table of flips."""

import csv
import re
from collections.abc import Callable

_HEADER_WITHIN = 20
_TITLE = re.compile(r"\b(?:notes?|remarks?|comments?)\b")
_FLIPS = re.compile(r"[ht]+|heads?|tails?|[01]+(?:[.,]0+)?(?:e\+00)?")
_NUMBER = re.compile(r"[\d.,]+(?:e[+-]\d+)?")


def without_remarks(lines: list[str], is_word: Callable[[str], bool]) -> list[str]:
    """The same lines, in lower case as they came, without any column of remarks.

    Such a column has a title, and no cell that is only a flip. `is_word` is false for a misspelt
    flip, which must be left for the reader to refuse.
    """
    for separator in ",;\t|":
        rows = _rows(lines, separator)
        start = _header_line(rows)
        if start is None:
            continue
        header = rows[start]
        body = [row for line, row in rows.items() if line > start]
        remarks = {
            column
            for column, title in enumerate(header)
            if _are_remarks(title, [_cell(row, column, len(header)) for row in body], is_word)
        }
        if remarks:
            kept = lines[:start] + [""] * (len(lines) - start)
            for line, row in rows.items():
                if line >= start:
                    cells = (c for n, c in enumerate(row) if min(n, len(header) - 1) not in remarks)
                    kept[line] = separator.join(cells)
            return kept
    return lines


def _rows(lines: list[str], separator: str) -> dict[int, list[str]]:
    """The rows that hold anything, by the line that each starts on. A remark may have several."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 0
    try:
        for row in reader:
            if any(cell.strip(" -:") for cell in row) and not row[0].startswith("# "):
                rows[line] = [cell.strip() for cell in row]
            line = reader.line_num
    except csv.Error:  # A quote that is left open would swallow the flips below it.
        return {}
    return rows


def _header_line(rows: dict[int, list[str]]) -> int | None:
    """That of the row just above the first with a number or a flip in it."""
    above = None
    for line, row in list(rows.items())[: _HEADER_WITHIN + 1]:
        is_titled = any(map(_TITLE.fullmatch, row))  # A column of ones may be titled "heads".
        if not is_titled and any(_FLIPS.fullmatch(c) or _NUMBER.fullmatch(c) for c in row):
            return above if above is not None and len(rows[above]) > 1 else None
        above = line
    return None


def _cell(row: list[str], column: int, width: int) -> list[str]:
    """A comma in a typed remark splits it, so the last column runs to the end of the row."""
    return [cell for cell in row[column : None if column == width - 1 else column + 1] if cell]


def _are_remarks(title: str, cells: list[list[str]], is_word: Callable[[str], bool]) -> bool:
    texts = {text for cell in cells for text in cell}
    if not title or any(map(_FLIPS.fullmatch, texts)):
        return False
    if _TITLE.search(title):
        return True
    # Under another title, a word or two that fill the column could be a second coin's sides.
    could_be_sides = all(cells) and len(texts) <= 2 and not any(" " in text for text in texts)
    are_words = all(any(map(is_word, text.split())) for text in texts)
    return bool(texts) and are_words and not could_be_sides
