"""A course folder: its settings, lessons and gradebook."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from course.assignments.assignment import Lesson, lesson_names, load_lesson, resolve_lesson
from course.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    @classmethod
    def open(cls, root: Path) -> "Course":
        root = root.resolve()
        if not (root / CONFIG_FILE).is_file() or not (root / "source").is_dir():
            raise CourseError(
                f"{root} is not a course folder, with source/ and {CONFIG_FILE}. "
                "Go to one, or make one with: bayes-course init DIR"
            )
        config = Config()
        for folder in [*map(Path, reversed(jupyter_config_path())), root]:  # As nbgrader does
            if (folder / CONFIG_FILE).is_file():
                try:
                    config.merge(PyFileConfigLoader(CONFIG_FILE, str(folder)).load_config())
                except Exception as error:
                    raise CourseError(f"{folder / CONFIG_FILE} has an error: {error}") from error
        config.CourseDirectory.root = str(root)
        return cls(root, config)

    def lesson_names(self) -> list[str]:
        return lesson_names(self.root)

    def resolve(self, lesson: str) -> str:
        return resolve_lesson(lesson, self.lesson_names())

    def lesson(self, name: str) -> Lesson:
        """A lesson that has been built."""
        return load_lesson(self.root, self.resolve(name))

    def folder(self, stage: str, student: str, lesson: str) -> Path:
        """A student's folder under submitted/, autograded/ or feedback/."""
        return self.root / stage / student / lesson

    def students(self, stage: str, lesson: str) -> list[str]:
        """Those who have such a folder."""
        top = self.root / stage
        names = os.listdir(top) if top.is_dir() else []
        return sorted(name for name in names if (top / name / lesson).is_dir())

    def directory(self, **settings: str) -> CourseDirectory:
        """nbgrader's view of this folder."""
        return CourseDirectory(config=self.config, **settings)

    @contextlib.contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        directory = self.directory()
        try:
            with Gradebook(directory.db_url, directory.course_id or "default_course") as gradebook:
                yield gradebook
        except DatabaseError as error:
            raise CourseError(f"The gradebook cannot be used: {error.orig}.") from error

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Wait until no other command is writing here. The lock dies with its process."""
        lock = FileLock(self.root / ".course.lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another command in this course folder to end.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
