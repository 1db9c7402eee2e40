"""The numbers that lesson 07 quotes, from its own solutions, and a comparison with astropy."""

from types import SimpleNamespace

import numpy as np
import pytest
from answer_bank import solutions, solved_namespace
from astropy.stats import poisson_conf_interval
from pytest import approx
from scipy import stats

from course.data import m82_events

S = np.linspace(0, 50, 2501)
FAINT, BRIGHT = (4404.2, 3864.6), (4489.7, 3823.9)


@pytest.fixture(scope="module")
def lesson():
    names = dict(solved_namespace("07-faint-sources"))
    exec(solutions("07-faint-sources")["from-lesson-03"], names)
    return SimpleNamespace(**names)


@pytest.fixture(scope="module")
def positions():
    events = m82_events()
    in_band = (events.energy >= 0.5) & (events.energy <= 7)
    return events.x[in_band], events.y[in_band]


@pytest.fixture(scope="module")
def one_count(lesson):
    return lesson.luminosity(1, 3.6, 3.2, 400, 0.9, m82_events().live_time)


@pytest.mark.parametrize(
    ("name", "place"),
    [("bright", BRIGHT), ("faint", FAINT), ("bump", (4490, 3790)), ("blank", (4420, 3800))],
)
def test_stored_counts_are_those_of_the_events(lesson, positions, name, place):
    assert lesson.aperture_counts(*positions, *place, 3, 6, 15) == approx(lesson.measured[name])


@pytest.mark.parametrize(
    ("place", "radii", "counts"),
    [
        (FAINT, (3, 6, 15), (19, 13)),
        (BRIGHT, (3, 6, 15), (128, 27)),
        (FAINT, (3, 15, 25), (19, 62)),
        (FAINT, (6, 6, 15), (21, 13)),
        (BRIGHT, (6, 6, 15), (171, 27)),
        ((4492, 3791), (3, 6, 15), (7, 23)),
        ((4460, 3830), (3, 6, 15), (5, 1636)),
    ],
)
def test_counts_in_the_discussions(lesson, positions, place, radii, counts):
    assert lesson.aperture_counts(*positions, *place, *radii)[:2] == counts


@pytest.mark.parametrize(
    ("n", "b", "level", "ends"), [(5, 2.5, 0.99, (0, 10.67)), (6, 2, 0.9, (0.81, 8.99))]
)
def test_published_known_background_intervals(lesson, n, b, level, ends):
    s = np.linspace(0, 40, 40_001)
    density = lesson.known_background_posterior(s, n, b)
    assert lesson.shortest_interval(s, density, level) == approx(ends, abs=0.006)


@pytest.mark.parametrize("b", [0, 0.1, 5])
def test_no_counts_give_one_limit_on_any_background(lesson, b):
    density = lesson.known_background_posterior(S, 0, b)
    assert lesson.shortest_interval(S, density, 0.95) == approx((0, -np.log(0.05)), abs=1e-3)


# astropy 8.0 raises a domain error when n or b is exactly 0, so those are tested above.
@pytest.mark.parametrize("level", [0.683, 0.9, 0.99])
@pytest.mark.parametrize("b", [1e-6, 0.5, 3.9, 12])
@pytest.mark.parametrize("n", [1, 3, 8, 19, 50])
def test_known_background_agrees_with_astropy(lesson, n, b, level):
    s = np.linspace(0, 100, 20_001)
    ours = lesson.shortest_interval(s, lesson.known_background_posterior(s, n, b), level)
    theirs = poisson_conf_interval(n, "kraft-burrows-nousek", background=b, confidence_level=level)
    assert ours == approx(theirs.ravel(), abs=2 * s[1])


@pytest.mark.parametrize(
    ("counts", "ends"), [((15, 5, 1), (1.37, 18.86)), ((15, 50, 0.1), (3.36, 19.00))]
)
def test_reference_on_off_intervals(lesson, counts, ends):
    s = np.linspace(0, 40, 4001)
    density = lesson.on_off_posterior(s, *counts)
    assert lesson.shortest_interval(s, density, 0.95) == approx(ends, abs=0.01)


def test_how_often_subtraction_fails(lesson):
    on, off = np.arange(40)[:, None], np.arange(200)
    chance = stats.poisson.pmf(on, 1.5 + 82 / 21) * stats.poisson.pmf(off, 82)
    estimate, error = lesson.subtract_background(on, off, 1 / 21)
    assert chance[estimate < 0].sum() == approx(0.25, abs=0.04)
    assert chance[estimate + 1.645 * error < 1.5].sum() == approx(0.10, abs=0.02)


def test_blank_place(lesson, one_count):
    estimate, error = lesson.subtract_background(*lesson.measured["blank"])
    assert (estimate, error, estimate + 1.645 * error) == approx((-1.9, 1.5, 0.5), abs=0.05)
    limit = lesson.upper_limit(S, lesson.on_off_posterior(S, *lesson.measured["blank"]), 0.95)
    assert (limit, limit * one_count / 1e38) == approx((4.2, 1.1), abs=0.05)


def test_false_alarms(lesson):
    assert lesson.false_alarm_probability(19, 13 / 21) == approx(5e-22, rel=0.01, abs=0)
    assert lesson.false_alarm_probability(6, 26 / 21) == approx(0.0018, abs=5e-5)


def test_false_alarms_with_a_measured_background(lesson):
    def as_coin_flips(n_on, n_off, alpha):
        return stats.binom.sf(n_on - 1, n_on + n_off, alpha / (1 + alpha))

    faint = as_coin_flips(*lesson.measured["faint"])
    assert faint == approx(6e-18, abs=5e-19)
    assert faint / lesson.false_alarm_probability(19, 13 / 21) == approx(12_000, abs=500)
    assert as_coin_flips(*lesson.measured["bump"]) == approx(0.0029, abs=5e-5)


def test_luminosity_of_the_faint_source(lesson, one_count):
    density = lesson.on_off_posterior(S, *lesson.measured["faint"])
    counts = np.array([S[density.argmax()], *lesson.shortest_interval(S, density, 0.683)])
    assert counts * one_count / 1e38 == approx([4.7, 3.7, 5.9], abs=0.05)


def test_a_count_in_a_snapshot_of_lesson_01_stands_for_1e38(lesson):
    assert lesson.luminosity(1, 3.6, 3.2, 400, 0.9, 214) == approx(1e38, rel=0.05)


def test_written_answer(lesson, one_count):
    draft = np.array(lesson.subtract_background(3, 40, 1 / 21)) * one_count
    assert draft / 1e37 == approx([2.8, 4.5], abs=0.05)
    assert lesson.false_alarm_probability(3, 40 / 21) == approx(0.30, abs=0.005)
    limit = lesson.upper_limit(S, lesson.on_off_posterior(S, 3, 40, 1 / 21), 0.95)
    assert (limit, limit * one_count / 1e38) == approx((6.1, 1.6), abs=0.05)
