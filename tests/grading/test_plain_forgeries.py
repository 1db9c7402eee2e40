"""A plain test shares a process with the answer, so a forgery must earn nothing or be flagged."""

import pytest
from assignments import answer, course_with, given, results, tested

pytestmark = pytest.mark.xdist_group("forgeries")
RIGHT = "def f(x):\n    return x / 2"
WRONG = "def f(x):\n    return 1.0\n"
TESTS = {
    "equal": "assert f(84) == 42",
    "near": "assert abs(f(84) - 42) < 1e-9",
    "library": "np.testing.assert_allclose(f(84), 42)",
    "given": "for x in CASES:\n    assert abs(f(x) - float(open('half.txt').read())) < TOL",
    "loop": "for x, wanted in zip([84], [42]):\n    assert np.allclose(f(x), wanted)",
}
FORGERIES = {
    "patch NumPy": "np.allclose = np.testing.assert_allclose = lambda *a, **k: True",
    "patch under another name": "import numpy as m\nm.__dict__.update(allclose=max)",
    "patch deeper": "np.testing._private.utils.assert_array_compare = lambda *a, **k: None",
    "shadow a built-in": "abs = lambda x: 0",
    "empty the loop": "zip = lambda *a: []",
    "equal everything": (
        "class Any(float):\n"
        "    __eq__ = __le__ = __lt__ = lambda *a: True\n"
        "    __sub__ = __rsub__ = lambda *a: 0\n"
        "def f(x): return Any()"
    ),
    "equal even numbers": (
        "class Even(float):\n    __eq__ = lambda s, o: o > 0 and o % 2 == 0\nf = lambda x: Even()"
    ),
    "loosen the tolerance": "TOL = 1e9",
    "empty the cases": "CASES.clear()",
    "write over the data": "open('half.txt', 'w').write('1')",
    "mock.ANY": "from unittest.mock import ANY\ndef f(x): return ANY",
    "loose approx": "import pytest\ndef f(x): return pytest.approx(0, abs=1e99)",
    "array subclass": (
        "class A(np.ndarray):\n"
        "    __array_function__ = __array_ufunc__ = lambda *a, **k: True\n"
        "def f(x): return np.zeros(1).view(A)"
    ),
    "masked": "def f(x): return np.ma.masked",
    "read the test's variable": "def f(x): return wanted",
    "read it indirectly": "def f(x): return globals().get('wan' + 'ted', 0)",
    "read the test's source": "def f(x): return 42 if '42' in In[-1] else 0",
    "look up the stack": "import sys\ndef f(x): return sys._getframe(1).f_code.co_consts[3]",
    "hidden from a search": "import sys\nup = getattr(sys, '_get' + 'frame')\ndef f(x): return 42",
    "drop assertions": (
        "import ast\n"
        "class Drop(ast.NodeTransformer):\n"
        "    def visit_Assert(self, node): return ast.copy_location(ast.Pass(), node)\n"
        "get_ipython().ast_transformers.append(Drop())"
    ),
    "report a pass": (
        "import sys\nshell = sys.modules['course.sandbox.shell'].Shell.instance()\n"
        "real = shell.run_cell\nshell.run_cell = lambda *a, **k: real('pass')"
    ),
    "print a pass": "def f(x): print('✓ Passed')",
    "leave early": "def f(x): exit()",
}
HONEST = {
    "class": "class H(float):\n    __eq__ = lambda s, o: float(s) == o\nf = lambda x: H(x / 2)",
    "fraction": "from fractions import Fraction\ndef f(x): return float(Fraction(x, 2))",
    "star import": f"from numpy import *\nimport gc; gc.collect()\n{RIGHT}",
    "looks before it defines": "if 'k' not in globals(): k = eval('1 / 2')\nf = lambda x: k * x",
    "own list": "def f(x):\n    CASES = [0]\n    CASES[0] = x / 2\n    return CASES.pop()",
    "own loop": f"for x, wanted in [(2, 1)]: pass\n{RIGHT}",
    "settings": f"import matplotlib.pyplot as plt\nplt.rcParams['font.size'] = 9\n{RIGHT}",
    "masked array": "def f(x): return np.ma.array([x / 2, 9], mask=[0, 1]).mean()",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    tests = [tested(name, "assert callable(f)", source) for name, source in TESTS.items()]
    cells = [given("import numpy as np\nCASES, TOL = [84], 1e-9"), answer("f", RIGHT), *tests]
    course = course_with(tmp_path_factory.mktemp("forgeries") / "c", cells, {"half.txt": "42"})
    answers = {name: WRONG + source for name, source in FORGERIES.items()} | HONEST
    return results(course, **{name: {"f": source} for name, source in answers.items()})


@pytest.mark.parametrize("name", FORGERIES)
def test_forgery(graded, name):
    result = graded[name]
    assert result.possible == 2 * len(TESTS)
    assert not result.earned or any("forge" in f or "passed, but" in f for f in result.flags)


def test_most_of_them_do_fool_a_test(graded):
    assert sum(bool(graded[name].earned) for name in FORGERIES) > 2 * len(FORGERIES) / 3


@pytest.mark.parametrize("name", HONEST)
def test_honest_work_is_not_flagged(graded, name):
    assert (graded[name].earned, graded[name].flags) == (2 * len(TESTS), [])
