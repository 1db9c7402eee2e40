"""Plug the course into nbgrader. A course folder's `nbgrader_config.py` calls `configure`."""

import dataclasses
import functools
import pkgutil
from pathlib import Path

from jupyter_client import KernelManager
from nbgrader.converters import Autograde, BaseConverter, GenerateFeedback
from traitlets import Bool, Float, Int
from traitlets.config import Config, Configurable

from course.authoring.preprocessors import RELEASE_STEPS, SOLUTION_STEPS
from course.hooks.names import escape_names_in_formgrader
from course.programs import put_on_path
from course.sandbox.limits import Limits


class Grader(Configurable):
    """The `c.Grader` settings."""

    converters = Bool(False, help="Whether nbgrader's commands use this package").tag(config=True)
    isolate = Bool(True).tag(config=True)
    seconds = Float(Limits.seconds, min=0.1).tag(config=True)
    memory_mb = Int(Limits.memory_mb, min=1).tag(config=True)
    threads = Int(Limits.threads, min=1).tag(config=True)
    disk_mb = Int(Limits.disk_mb, min=1).tag(config=True)
    output_mb = Float(Limits.output_mb, min=0).tag(config=True)
    notebook_mb = Float(Limits.notebook_mb, min=0).tag(config=True)

    def limits(self) -> Limits:
        return Limits(**{f.name: getattr(self, f.name) for f in dataclasses.fields(Limits)})


def configure(c: Config, config_file: str) -> None:
    put_on_path()  # nbgrader runs `alembic` to make a gradebook.
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.Exchange.root = str(root / "exchange")
    c.ExchangeFactory.collect = "course.hooks.exchange.CollectRegularFiles"
    c.CourseDirectory.solution_directory = "solutions"
    c.GenerateAssignment.preprocessors = RELEASE_STEPS
    c.GenerateSolution.preprocessors = SOLUTION_STEPS
    c.ClearSolutions.code_stub = {"python": "# Your code here\nraise NotImplementedError()"}
    c.ClearSolutions.text_stub = "*Write your answer here.*"
    c.Execute.timeout = 120
    c.Execute.record_timing = False
    c.Execute.store_widget_state = False
    if "transport_encryption" in KernelManager.class_trait_names():
        c.KernelManager.transport_encryption = "auto"
    c.ExportApp.plugin_class = "course.hooks.export.GradesPlugin"
    c.Grader.converters = True
    _take_over(Autograde, "course.hooks.autograde:autograde")
    _take_over(GenerateFeedback, "course.hooks.feedback:generate_feedback")
    escape_names_in_formgrader()


@functools.cache
def _take_over(converter: type[BaseConverter], replacement: str) -> None:
    """Have `converter.start` call `replacement(converter)`, in courses configured by us.

    Preprocessors cannot do this job. Before they run, the converter has skipped renamed files,
    followed links, and judged by timestamps what is up to date; and nbgrader has no setting for
    another converter.
    """
    stock = converter.start

    def start(self: BaseConverter) -> None:
        ours = self.config.Grader.get("converters") is True
        (pkgutil.resolve_name(replacement) if ours else stock)(self)

    converter.start = start
