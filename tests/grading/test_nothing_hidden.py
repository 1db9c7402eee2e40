"""What goes back to a student does not depend on anything hidden, and loses none of its words."""

import pytest
from assignments import NAME, answer, course_with, given, results, tested

from course.pages.feedback import write_feedback

SPY = """
import matplotlib.pyplot as plt
seen = []
def f(x):
    seen.append(x)
    open("log", "a").write(f"{x} ")
    plt.plot([0, x], label=f"{x} heads"); plt.legend()
    if x > 100:
        raise type(f"E{x}", (Exception,), {})(x)
    return 2 * x
"""
TELLER = "def g(x):\n    raise ValueError(seen)\nprint(seen, open('log').read()); plt.show()"
KEYS = """### BEGIN HIDDEN TESTS
from course.checks import Key, Values
Key("f", "twice x", Values(), lambda x: 2 * x), Key("g", "x", Values(), lambda x: x)
### END HIDDEN TESTS
"""
KINDS = {
    "plain": ("assert f(1) == 2", "assert f({0}) == 2 * {0}", "assert g(1) == 1"),
    "checks": (KEYS + 'check("f", 1)', 'check.hidden("f", {0})', 'check("g", 1)'),
    "a visible check, hidden": (KEYS + 'check("f", 1)', 'check("f", {0})', 'check("g", 1)'),
}


def page_for(folder, kind, secret, **answers):
    visible, hidden, later = KINDS[kind]
    cells = [
        given("from course.checks import check"),
        *(answer("f", "def f(x): return 2 * x"), tested("t", visible, hidden.format(secret))),
        *(answer("g", "def g(x): return x"), tested("u", later)),
    ]
    course = course_with(folder, cells)
    results(course, al=answers)
    return write_feedback(course, NAME).pages["al"].read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_is_the_same_whatever_the_hidden_input(tmp_path, kind):
    spying = {"f": f"{SPY}f(3)", "g": TELLER}
    one, other = (page_for(tmp_path / str(n), kind, n, **spying) for n in (7919, 104729))
    assert one == other
    assert "data:image/png" in one and "ValueError: [3, 1]" in one and "hidden" in one


@pytest.mark.parametrize("kind", ["plain", "checks"])
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def g(x): return misspelt", "NameError: name &#39;misspelt&#39; is not defined"),
        ("def g(x)\n    return x", "SyntaxError: expected &#39;:&#39;"),
    ],
)
def test_an_error_on_a_visible_input_keeps_its_words(tmp_path, kind, source, words):
    page = page_for(tmp_path / "c", kind, 5, f="def f(x): return 2 * x", g=source)
    assert words in page.partition('class="diagnosis"')[2]
