"""The package that students get holds no answer."""

import ast

from helpers import ROOT

PACKAGE = ROOT / "course"


def test_package_holds_no_exercise():
    from answer_bank import LESSONS, lesson

    exercises = {name for each in LESSONS for name in lesson(each).exercises}
    trees = [ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")]
    defined = {
        node.name for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)
    }
    assert not defined & exercises
