"""Count coin flips in text, as people type them or a spreadsheet saves them."""

import csv
import difflib
import itertools
import re

from course.data.observations import Flips
from course.errors import CourseError

MAX_SIZE = 2_000_000
_MAX_HEADINGS = 20
_SIDES = {"heads": "h", "head": "h", "tails": "t", "tail": "t"}
_LETTERS = re.compile(r"[ht]+|heads?|tails?")
_FLIPS = re.compile(rf"{_LETTERS.pattern}|[01]+")
_REMARKS = re.compile(r"\b(?:note|remark|comment)s?\b")
# What a heading may say that looks like a flip: "H/T", "1 = heads", "coin 1", a date.
_LEGEND = re.compile(
    r"\b(?:(?:heads|h|1)(?:/| or )(?:tails|t|0)|1 ?(?:=|for) ?heads|0 ?(?:=|for) ?tails"
    r"|(?:coin|group|run|trial) [01]|\d+[-/.]\d+[-/.]\d+)\b"
)
Rows = dict[int, list[str]]
"""The cells or words of each row that holds any, by the line that it starts on."""


def count_flips(text: str) -> Flips:
    """Count the heads and tails in `text`, written as H/T, heads/tails or 1/0 (1 is heads).

    Titles and headers above the flips, a column that numbers the rows, a titled column of remarks
    and empty rows and columns are left out. Every other column counts, and needs a flip or a - in
    each of its cells. Anything else raises a CourseError that names the line.
    """
    if len(text) > MAX_SIZE:
        raise CourseError(f"The flips take more than the limit of {MAX_SIZE // 10**6} MB.")
    rows, headings = _rows(text.lower().removeprefix("\ufeff")), {}
    for line, below in itertools.pairwise(list(rows)[:_MAX_HEADINGS]):
        if not _is_heading(rows[line], rows[below]):
            break
        headings[line] = rows.pop(line)
    if headings:
        _blank_remarks(headings[max(headings)], rows)
    _require_no_gaps(rows | {n: cells for n, cells in headings.items() if _numbers_columns(cells)})
    if len(rows) > 1 and all(c[1:] == ["0"] and c[0] in ("0", "1") for c in rows.values()):
        raise _error(min(rows), "a second column of zeros could be decimals. Write H and T")
    words = {line: _words(" ".join(cells)) for line, cells in rows.items() if any(cells)}
    symbols = _symbols(_without_row_numbers(words))
    if not symbols:
        raise CourseError("There are no flips. Write them as H/T, heads/tails or 1/0.")
    doubtful = {"tails", "tail", "0", "1"} if symbols.isdigit() else set(_SIDES)
    for line in headings:
        said = _words(_LEGEND.sub(" ", " ".join(headings[line])))
        if line == min(headings) < max(headings):  # A title above a header may be "Astronomy 1".
            said = [word for word in said if not word.isdigit()]
        if doubtful.intersection(said) and not _numbers_columns(said):
            raise _error(line, "this heading may hold a flip, or say that 1 is tails. Reword it")
    heads = symbols.count("h") + symbols.count("1")
    return Flips(heads, len(symbols) - heads)


def _rows(text: str) -> Rows:
    lines = text.splitlines()
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    rows, start = {}, 1
    if '"' not in text:  # csv refuses a very long run of flips.
        rows = {number: line.split(separator) for number, line in enumerate(lines, start)}
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                rows[start], start = cells, reader.line_num + 1
        except csv.Error:
            raise _error(start, "a quotation mark is out of place or never closed") from None
    return {n: [c.strip() for c in cells] for n, cells in rows.items() if _words("".join(cells))}


def _words(text: str) -> list[str]:
    """Without the punctuation of "1. H" or "2) T", and with a spreadsheet's 1.0 as 1."""
    words = (
        re.sub(r"(?<=\d)(?:\.0+)?(?:e\+00)?$", "", word).rstrip(".:)?") for word in text.split()
    )
    return [word for word in words if word]


def _is_heading(cells: list[str], below: list[str]) -> bool:
    """Flips with a slip among them must not pass for a title or a header."""
    words = _words(_LEGEND.sub(" legend ", " ".join(cells)))
    if _numbers_columns(words):
        return True
    if words[0].isdigit() or any(re.fullmatch(r"[ht]+|[01]{5,}", word) for word in words):
        return False
    if _SIDES.keys() & cells:  # "heads" may be the title of a column of ones and zeros.
        return bool({"0", "1", "0.0", "1.0"} & set(below)) and not any(
            map(_LETTERS.fullmatch, below)
        )
    slips = [_is_slip(word) for word in words if re.search(r"[^\W\d]", word)]
    return 2 * sum(slips) < len(slips) and not any(cell.isdigit() for cell in cells)


def _numbers_columns(words: list[str]) -> bool:
    return len(words) > 2 and words == [str(n + 1) for n in range(len(words))]


def _is_slip(word: str) -> bool:
    """A run of flips, perhaps mistyped; a misspelt side; or a missing value."""
    return word not in ("trial", "trials") and (
        sum(symbol in "ht01" for symbol in word) >= 0.6 * len(word)
        or word in ("nan", "#n/a")
        or (len(word) <= 6 and bool(difflib.get_close_matches(word, _SIDES, cutoff=0.75)))
    )


def _blank_remarks(header: list[str], rows: Rows) -> None:
    for column, title in enumerate(header):
        # A comma in a typed remark splits it, so the last column runs to the end of the row.
        span = slice(column, column + 1 if column < len(header) - 1 else None)
        texts = {" ".join(cells[span]).strip() for cells in rows.values()}
        if len(header) == 1 or not title or any(map(_FLIPS.fullmatch, texts)):
            continue
        # Under another title, a word or two that fill the column could be a second coin's sides.
        is_prose = "" in texts or len(texts) > 2 or any(" " in text for text in texts)
        are_words = all(
            any(word.isalpha() and not _is_slip(word) for word in _words(text))
            for text in texts - {""}
        )
        if _REMARKS.search(title) or (is_prose and are_words):
            for cells in rows.values():
                cells[span] = [""] * len(cells[span])


def _require_no_gaps(rows: Rows) -> None:
    """Refuse an empty cell in a column that is in use, since it may have held a flip."""
    used = {column for cells in rows.values() for column, cell in enumerate(cells) if cell}
    if len(rows) == 1:  # No other row can show that a column is only a spacer.
        used = set(range(min(used, default=0), max(used, default=0)))
    is_table = len({len(cells) for cells in rows.values()}) == 1
    for line, cells in rows.items():
        # A spreadsheet's rows are all as long, so elsewhere a last comma is only punctuation.
        for column, cell in enumerate(cells if is_table else cells[:-1]):
            if not cell and column in used:
                advice = "Fill it in, or put - there if there was no flip"
                raise _error(line, f"column {column + 1} is empty. {advice}")


def _without_row_numbers(rows: Rows) -> Rows:
    """A first or last column that counts from 0 or 1. Among digits it must reach 2 to be known."""
    first = list(rows.values())[:3]
    if max(map(len, first), default=0) < 2:
        return rows
    for column in (0, -1):
        numbers = [words[column].lstrip("0") or "0" for words in first if words]
        if numbers[:2] == ["1", "2"] or numbers == ["0", "1", "2"]:
            break
        if numbers in (["0"], ["1"], ["0", "1"]) and column == 0 and len(first[0]) == 2:
            if first[0][1].isdigit():
                raise _error(min(rows), "these could be row numbers or flips. Write H and T")
            break
    else:
        return rows
    for expected, (line, words) in enumerate(rows.items(), start=int(numbers[0])):
        if len(words) < 2 or (words.pop(column).lstrip("0") or "0") != str(expected):
            raise _error(line, f"expected the row number {expected} and a flip")
    return _without_row_numbers(rows)  # pandas adds its own to a table that has some.


def _symbols(rows: Rows) -> str:
    """One character for each flip: all h and t, or all 1 and 0."""
    found = [(line, word) for line, words in rows.items() for word in words if word != "-"]
    longest = max((len(word) for _, word in found), default=0)
    for line, word in found:
        shown = repr(word if len(word) <= 30 else f"{word[:30]}…")
        if not _FLIPS.fullmatch(word):
            raise _error(line, f"{shown} is not a flip. Write each as H/T, heads/tails or 1/0")
        if word.isdigit() != found[0][1].isdigit():
            raise _error(line, f"{shown} mixes letters and digits. Use one or the other")
        if word.isdigit() and 1 < len(word) == longest < 4 and len(found) > 1:
            raise _error(line, f"{shown} could be a number or a run of flips. Write H and T")
    return "".join(_SIDES.get(word, word) for _, word in found)


def _error(line: int, problem: str) -> CourseError:
    return CourseError(f"Line {line}: {problem}.")
