"""`bayes-course collect` and `export`, for a Moodle class with its worksheet.

python -m benchmarks.lms [STUDENTS ...]

Notebooks are saved with their figures, and a fifth of the class is late. To keep the set-up short,
ten notebooks are graded, and each result is recorded for everyone who handed in that notebook.
"""

import dataclasses
import json
import sys
import tempfile
import zipfile
from pathlib import Path

from helpers import COINS, grade_all
from lms_files import MOODLE_HEADER, moodle_file, moodle_row, read_rows, save

from benchmarks.classes import our_course, simulated_submission
from benchmarks.measure import Cost, measure
from course.folder import Course
from course.gradebook.database import transaction
from course.gradebook.due import set_due
from course.gradebook.grades import Assessor
from course.gradebook.recording import record_results

TARGET_SECONDS = 5
KINDS = 10


def write_download(folder: Path, students: int) -> tuple[Path, Path]:
    notebooks = [json.dumps(simulated_submission(COINS, kind)) for kind in range(KINDS)]
    rows = []
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            name, time = f"Student {number:04}", f"{5 if number % 5 else 7} March 2026, 9:00 AM"
            archive.writestr(moodle_file(name, number + 1), notebooks[number % KINDS])
            rows.append(moodle_row(name, number + 1, f"s{number}@example.org", time))
    print(f"{students} students, {len(notebooks[0]) / 1e3:.0f} kB a notebook", flush=True)
    return folder / "download.zip", save(folder / "worksheet.csv", MOODLE_HEADER + "".join(rows))


def record_grades(course: Course) -> None:
    """Grade a few, and give their results to the rest, whose notebooks are the same."""
    set_due(course, COINS, "2026-03-06 00:00", "UTC")
    grade_all(course, students=course.students("submitted", COINS)[:KINDS])
    with course.database.writing() as connection, transaction(connection):
        assessor = Assessor(course, course.lesson(COINS), connection)
        rows = assessor.grades().rows
        for number, grade in enumerate(rows):
            own = {"student": grade.student.id, "fingerprint": grade.attempts[0].fingerprint}
            result = dataclasses.replace(rows[number % KINDS].result, **own)
            record_results(assessor, grade.student.id, grade.attempts, [result])


def time_commands(folder: Path, students: int) -> dict[str, Cost]:
    course = our_course(folder / "course", COINS, 0)
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    download, worksheet = write_download(folder, students)

    def command(*arguments: object) -> Cost:
        return measure("bayes-course", *arguments, cwd=course.root)

    costs = {
        name: command("collect", COINS, download, "--roster", worksheet)
        for name in ("collect", "collect again")
    }
    record_grades(course)
    costs["export"] = command("export")
    costs["export --roster"] = command("export", "--roster", worksheet)
    grades = [
        r["Grade"] for r in read_rows(course.root / "grades-moodle.csv", "Identifier").values()
    ]
    assert len(grades) == students and all(grades) and set(grades[::5]) == {"0"}
    return costs


def main(sizes: list[int]) -> int:
    slowest = 0.0
    for students in sizes:
        with tempfile.TemporaryDirectory() as folder:
            for name, cost in time_commands(Path(folder), students).items():
                print(f"  {name:16} {cost}")
                slowest = max(slowest, cost.seconds)
    print(f"The slowest took {slowest:.2f} s. The target is under {TARGET_SECONDS} s.")
    return int(slowest >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or [100, 1000]))
