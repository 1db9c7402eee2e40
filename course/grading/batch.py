"""Grade a class. Workers run the notebooks; this process alone writes."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc
from traitlets import TraitError

from course.assignments.assignment import Lesson, shipped_root
from course.configuration import Grader
from course.errors import CourseError
from course.files import write_whole
from course.folder import Course
from course.gradebook.recording import Recorder
from course.grading.fingerprint import fingerprint, grader_digest
from course.grading.one import grade_submission
from course.grading.results import Result, load_result, save_result
from course.sandbox.launch import isolation_problem
from course.sandbox.limits import Policy
from course.submissions.finding import EXCHANGE_FILES

Graded = tuple[Result, str | None]


@dataclass
class Summary:
    results: list[Result] = field(default_factory=list)
    unchanged: int = 0
    misplaced: list[str] = field(default_factory=list)
    """What looks like this lesson's work, but is not where grading reads."""


def grade_class(
    course: Course,
    lesson_name: str,
    executor: Executor,
    *,
    students: Sequence[str] | None = None,
    force: bool = False,
    isolate: bool = True,
    in_flight: int = 8,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    """Grade whatever has changed. Any executor will do whose workers can read the course folder."""
    lesson = course.lesson(lesson_name)
    students = course.students("submitted", lesson.name) if students is None else students
    misplaced = _misplaced(course, lesson.name)
    if not students:
        hint = f" Move {misplaced[0]} there." if misplaced else ""
        raise CourseError(f"There is nothing to grade in submitted/<student>/{lesson.name}/.{hint}")
    policy = _policy(course, isolate)
    summary, grader = Summary(misplaced=misplaced), grader_digest(policy.limits)
    with course.lock(), course.gradebook() as gradebook:
        recorder = Recorder(gradebook, lesson)
        recorded = recorder.recorded_students()
        due: dict[str, str] = {}
        for student in students:
            now = fingerprint(lesson, course.folder("submitted", student, lesson.name))
            earlier = _finished_result(course, student, lesson, recorded)
            if (
                earlier
                and now
                and (earlier.fingerprint, earlier.grader) == (now, grader)
                and not force
            ):
                summary.results.append(_without_pictures(earlier))
            else:
                due[student] = now
        summary.unchanged = len(summary.results)
        progress(0, len(due))
        for done, (result, notebook) in enumerate(
            _results(course, lesson, policy, due, executor, in_flight), 1
        ):
            _store(course, recorder, result, notebook)
            summary.results.append(_without_pictures(result))
            progress(done, len(due))
        recorder.apply_late_policy(course.config)
    summary.results.sort(key=lambda result: result.student)
    return summary


def _misplaced(course: Course, lesson: str) -> list[str]:
    near = [*course.root.glob("submitted/*"), *course.root.glob("submitted/*/*")]
    return sorted(
        path.relative_to(course.root).as_posix()
        for path in near
        if lesson.lower() in path.name.lower() or path.suffix.lower() == ".ipynb"
        if path.name != lesson or path.parent.name == "submitted"
    )


def _policy(course: Course, isolate: bool) -> Policy:
    unknown = course.config.Grader.keys() - Grader.class_trait_names(config=True)
    try:
        if unknown:
            raise TraitError(f"there is no c.Grader.{unknown.pop()}")
        settings = Grader(config=course.config)
    except TraitError as error:
        raise CourseError(f"nbgrader_config.py has a wrong setting: {error}") from error
    isolate = isolate and settings.isolate
    if isolate and (problem := isolation_problem()):
        raise CourseError(
            f"Nothing was graded, because students' programs cannot be isolated here: {problem}. "
            "Grade on Linux, or let them run with all your permissions: pass --no-isolation, "
            "or set c.Grader.isolate = False in nbgrader_config.py."
        )
    stages = ("source", "solutions", "submitted", "autograded", "feedback")  # They may be links.
    private = [course.root, *(course.root / stage for stage in stages), shipped_root()]
    private += [Path(tempfile.gettempdir()), Path(os.path.expanduser("~"))]
    return Policy(settings.limits(), isolate, tuple(os.path.realpath(path) for path in private))


def _finished_result(
    course: Course, student: str, lesson: Lesson, recorded: set[str]
) -> Result | None:
    folder = course.folder("autograded", student, lesson.name)
    result = load_result(folder)
    whole = student in recorded and (folder / f"{lesson.name}.ipynb").is_file()
    return result if whole else None


def _results(
    course: Course,
    lesson: Lesson,
    policy: Policy,
    due: dict[str, str],
    executor: Executor,
    in_flight: int,
) -> Iterator[Graded]:
    """Results as they come. Only a few are asked for at a time, so memory does not grow."""
    waiting = iter(due)
    running: dict[Future[Graded], str] = {}
    while True:
        for student in itertools.islice(waiting, in_flight - len(running)):
            folder = course.folder("submitted", student, lesson.name)
            running[executor.submit(grade_submission, lesson, policy, student, folder)] = student
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            student = running.pop(future)
            result, notebook = future.result()
            result.fingerprint = "" if result.not_graded else due[student]
            result.grader = grader_digest(policy.limits)
            yield result, notebook


def _store(course: Course, recorder: Recorder, result: Result, notebook: str | None) -> None:
    submitted = course.folder("submitted", result.student, result.lesson)
    folder = course.folder("autograded", result.student, result.lesson)
    previous = load_result(folder)
    if previous:
        # If this run is cut short, the next must not take the old result for a finished one.
        save_result(replace(previous, fingerprint=""), folder)
        if result.not_graded:
            result.answers, result.doubted_marks = previous.answers, dict(previous.doubted_marks)
    kept = {name: _small_file(submitted / name) for name in EXCHANGE_FILES}
    timestamp = _timestamp(kept["timestamp.txt"], result)
    if timestamp is None:
        kept["timestamp.txt"] = None
    recorder.record(result, previous, timestamp)
    for name, content in {f"{result.lesson}.ipynb": notebook, **kept}.items():
        if content is None:
            (folder / name).unlink(missing_ok=True)
        else:
            write_whole(folder / name, content)
    save_result(result, folder)


def _small_file(path: Path) -> bytes | None:
    if any(part.is_symlink() for part in (path, *path.parents[:2])) or not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            return file.read(200)
    except OSError:
        return b""


def _timestamp(content: bytes | None, result: Result) -> datetime | None:
    try:
        return None if content is None else parse_utc(content.decode("utf-8-sig").strip())
    except (ValueError, OverflowError):
        result.flags.append("timestamp.txt cannot be read, so lateness is unknown")
        return None


def _without_pictures(result: Result) -> Result:
    return replace(result, verdicts=[replace(verdict, picture=None) for verdict in result.verdicts])
