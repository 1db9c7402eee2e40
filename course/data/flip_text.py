"""Count coin flips in text, as people type them or a spreadsheet saves them."""

import difflib
import re
from typing import NamedTuple

from course.data.flip_remarks import without_remarks
from course.data.observations import Flips
from course.errors import CourseError

MAX_SIZE = 2_000_000
_MAX_HEADINGS = 20
_MAX_HEADING_LENGTH = 1000

_SEPARATORS = re.compile(r"[\s,;:|()\[\]\"“”\ufeff]+|(?<=[a-z])-(?=[a-z])", re.IGNORECASE)
_COLUMN_BREAK = re.compile(r"[,;\t|]")
_NO_FLIP = "-"
# A # alone in a cell is a header, and #N/A or #REF! is a spreadsheet's error.
_NOTE = re.compile(r"(?<!\S)#(?![,;\t]|n/a|[\w/]{3,5}[!?]).*")
_FENCE = re.compile(r"```(?:csv|tsv|te?xt)?\s*")  # Around text that was copied from Markdown
_DATE = re.compile(r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})\b")
_WORDS = {"heads": "h", "head": "h", "tails": "t", "tail": "t"}
_LETTERS = re.compile(r"[ht]+")
_DIGITS = re.compile(r"[01]+")
_FLOAT = re.compile(r"\d{1,9}(?:\.\d+|(?:\.\d+)?e\+0\d)")
_MISSING_VALUE = re.compile(r"nan?|n/a|null|none|-?inf|#.+")
# Phrases that explain the notation, such as "1 = heads" and "H/T".
_LEGEND = re.compile(
    r"\b(?:[h1](?: ?= ?| for | is )heads?|heads? ?= ?[h1]"
    r"|[t0](?: ?= ?| for | is )tails?|tails? ?= ?[t0]"
    r"|(?:heads?|h|1)(?:/| or | and | vs\.? )(?:tails?|t|0)|0(?:/| or )1)\b\??"
)
_TAILS_AS_ONE = re.compile(r"(?<![a-z])tail|\b0 ?= ?h|heads? ?= ?0")
_LABEL = re.compile(r"\b(?:coin|column|day|experiment|group|lab|run|series|set|table|trial) [01]\b")
_LONE_DIGIT = re.compile(r"(?<![\w.])[01](?:\.0+)?(?!\w|\.\d)")
_LONE_SIDE = re.compile(r"(?<![\w'’])(?:heads?|tails?|h|t)\b")


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]


def count_flips(text: str) -> Flips:
    """Count the heads and tails in `text`, written as H/T, heads/tails or 1/0 (1 is heads).

    Titles and headers above the flips, a column that numbers the rows, a titled column of remarks
    and notes after a # are left out, and so are empty rows and columns. Every other column counts,
    and needs a flip or a - in each of its cells. Anything else raises a CourseError that names the
    line.
    """
    if len(text) > MAX_SIZE:
        raise CourseError(f"The flips take more than the limit of {MAX_SIZE // 10**6} MB.")
    table = without_remarks(text.lower().splitlines(), _is_plain_word)
    lines = ("" if _FENCE.fullmatch(line) else _NOTE.sub("", line) for line in table)
    rows = [_Row(number, line, _cells(line)) for number, line in enumerate(lines, start=1)]
    headings, rows = _split_headings([row for row in rows if row.cells])
    _require_no_gaps(headings, rows)
    # Twice, because pandas adds its own numbers to a table that already has some.
    rows = _without_row_numbers(_without_row_numbers(rows))
    symbols = _symbols(rows)
    if not symbols:
        raise CourseError("There are no flips. Write them as H/T, heads/tails or 1/0.")
    if symbols.isdigit():
        _require_plain_digits(headings, rows)
    _require_no_flips(headings, _LONE_DIGIT if symbols.isdigit() else _LONE_SIDE)
    heads = symbols.count("h") + symbols.count("1")
    return Flips(heads, len(symbols) - heads)


def _cells(line: str) -> list[str]:
    cells = (cell.strip("'‘’").rstrip(".") for cell in _SEPARATORS.split(line))
    return [_as_integer(cell) for cell in cells if cell.strip("-")]


def _fields(row: _Row) -> list[str]:
    """The row as a spreadsheet would show it, empty cells included."""
    return [field.strip(" \u00a0\"'") for field in _COLUMN_BREAK.split(row.text)]


def _as_integer(cell: str) -> str:
    """NumPy and pandas save 1 as 1.0 or 1.00e+00."""
    return f"{float(cell):.0f}" if _FLOAT.fullmatch(cell) and float(cell).is_integer() else cell


def _in_letters(cell: str) -> bool:
    return cell in _WORDS or bool(_LETTERS.fullmatch(cell))


def _split_headings(rows: list[_Row]) -> tuple[list[_Row], list[_Row]]:
    start = 0
    # The last row is never a heading, so that text without flips gets a line named too.
    while start < min(len(rows) - 1, _MAX_HEADINGS) and _is_heading(rows[start], rows[start + 1]):
        start += 1
    if start and not any(_in_letters(c) or c.isdigit() for row in rows[start:] for c in row.cells):
        start = 0
    return rows[:start], rows[start:]


def _is_heading(row: _Row, below: _Row) -> bool:
    """Is this a title or a header? Flips with a slip among them must not pass for one."""
    if len(row.text) > _MAX_HEADING_LENGTH:
        return False
    cells = _cells(_LEGEND.sub(" ", _DATE.sub(" ", row.text)))
    if not cells or _numbers_columns(cells):
        return True
    if len(cells) == 1 and cells[0] in _WORDS:
        return below.cells[0] in ("0", "1") and not _in_letters(below.cells[-1])
    digits = [cell for cell in cells if _DIGITS.fullmatch(cell)]
    return (
        sum(map(_is_plain_word, cells)) >= max(1, len(digits), sum(c in _WORDS for c in cells))
        and not any(map(_LETTERS.fullmatch, cells))
        and cells[0] not in ("0", "1")
        and all(len(run) < 5 for run in digits)
    )


def _numbers_columns(cells: list[str]) -> bool:
    return len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]


def _is_plain_word(cell: str) -> bool:
    """Is this a word, and not a misspelt flip or a run of flips with a slip in it?"""
    if cell in ("#", "trial", "trials"):  # Usual headers that the rules below would refuse
        return True
    letters = [letter for letter in cell if letter.isalpha()]
    return (
        len(letters) > 1
        and not _MISSING_VALUE.fullmatch(cell)
        and sum(symbol in "ht01" for symbol in cell) < 0.6 * len(cell)
        and not (len(cell) <= 6 and difflib.get_close_matches(cell, _WORDS, cutoff=0.75))
    )


def _require_no_flips(headings: list[_Row], flip: re.Pattern[str]) -> None:
    """Refuse a heading such as "about 1", which could as well be a flip with a remark."""
    # A title with a header under it is clear of the flips.
    for row in headings[1:] or headings:
        text = _LABEL.sub(" ", _LEGEND.sub(" ", _DATE.sub(" ", row.text)))
        if flip.search(text) and not _numbers_columns(row.cells):
            raise _error(
                row,
                f"{_shown(row.text.strip())} could be a heading or a flip. "
                "Write the flip alone, or put # and a space before a heading",
            )


def _require_no_gaps(headings: list[_Row], rows: list[_Row]) -> None:
    """Refuse an empty cell in a column that is in use, since it may have held a flip."""
    numbering = [row for row in headings if _numbers_columns(row.cells)]
    table = [_fields(row) for row in rows + numbering]
    if len({len(fields) for fields in table}) > 1:
        # A spreadsheet's rows are all as long, so here a last comma is only punctuation.
        table = [fields if fields[-1] else fields[:-1] for fields in table]
    used = {column for fields in table for column, field in enumerate(fields) if field}
    if len(rows) == 1:  # No other row can show that a column is only a spacer.
        used = set(range(min(used), max(used) + 1))
    for row, fields in zip(rows, table, strict=False):
        for column, field in enumerate(fields):
            if not field and column in used:
                raise _error(
                    row,
                    f"column {column + 1} is empty. "
                    f"Fill it in, or put {_NO_FLIP} there if there was no flip",
                )


def _without_row_numbers(rows: list[_Row]) -> list[_Row]:
    width = max((len(row.cells) for row in rows[:3]), default=0)
    if width < 2:
        return rows
    columns = (0, -1) if width == 2 else (0,)
    column = next((column for column in columns if _numbers_rows(rows, column)), None)
    if column is None:
        return rows
    for expected, row in enumerate(rows, start=int(rows[0].cells[column])):
        if _number(row.cells[column]) != expected:
            raise _error(
                row, f"expected the row number {expected}, not {_shown(row.cells[column])}"
            )
        if len(row.cells) == 1 and _NO_FLIP not in _fields(row):
            raise _error(row, "either the row number or the flip is missing")
    rest = slice(1, None) if column == 0 else slice(-1)
    return [_Row(row.line, row.text, row.cells[rest]) for row in rows if len(row.cells) > 1]


def _numbers_rows(rows: list[_Row], column: int) -> bool:
    """Does the column count from 0 or 1? It must reach 2, or stand by letters, to be told apart."""
    numbers = [_number(row.cells[column]) for row in rows[:3]]
    if numbers == [0, 1, 2] or numbers[:2] == [1, 2]:
        return True
    return numbers in ([0], [1], [0, 1]) and any(map(_in_letters, rows[0].cells))


def _number(cell: str) -> int | None:
    return int(cell) if cell.isdecimal() and len(cell) < 10 else None


def _symbols(rows: list[_Row]) -> str:
    """One character for each flip: all h and t, or all 1 and 0."""
    runs: list[str] = []
    for row in rows:
        for cell in row.cells:
            if not (_in_letters(cell) or _DIGITS.fullmatch(cell)):
                raise _error(
                    row,
                    f"{_shown(cell)} is not a flip. Write each flip as H/T, heads/tails or 1/0, "
                    "and put # before a note",
                )
            if runs and cell.isdigit() != runs[0].isdigit():
                raise _error(row, f"{_shown(cell)} mixes letters and digits. Use one or the other")
            runs.append(_WORDS.get(cell, cell))
    return "".join(runs)


def _require_plain_digits(headings: list[_Row], rows: list[_Row]) -> None:
    """Refuse ones and zeros that could as well mean something else."""
    advice = "Write H and T, or one 1 or 0 on each line"
    for row in headings:
        if _TAILS_AS_ONE.search(_LEGEND.sub(" ", row.text)):
            raise _error(row, "this heading leaves it unclear whether 1 is heads. Write H and T")
    if all(len(row.cells) == 2 for row in rows):
        first = [row.cells[0] for row in rows]
        if first == ["0", "1"] or (headings and len(rows) == 1):
            raise _error(rows[0], f"the first column could be row numbers or flips. {advice}")
        if len(rows) > 1 and all(re.search(r"[01],0+\W*$", row.text) for row in rows):
            raise _error(rows[0], f"the comma could be a decimal comma or a separator. {advice}")
    cells = [cell for row in rows for cell in row.cells]
    longest = max(cells, key=len)
    if len(cells) > 1 and len(longest) in (2, 3):
        row = next(row for row in rows if longest in row.cells)
        raise _error(row, f"{_shown(longest)} could be a number or a run of flips. {advice}")


def _shown(cell: str) -> str:
    return repr(cell if len(cell) <= 30 else f"{cell[:30]}…")


def _error(row: _Row, problem: str) -> CourseError:
    return CourseError(f"Line {row.line}: {problem}.")
