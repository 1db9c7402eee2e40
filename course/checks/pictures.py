"""A student's answer drawn beside the target.

The SVG is written directly. Matplotlib would take longer over one picture than the grader takes
over all the tests of a submission.
"""

import base64
from html import escape

import numpy as np

from course.plots import BLUE, GREY, VERMILION

WIDTH, LEFT, RIGHT, TOP = 560, 66, 545, 30
YOURS = f'stroke="{VERMILION}"'
TARGET = f'stroke="{BLUE}"'
Pair = tuple[np.ndarray, np.ndarray]


def draw(
    x_label: str,
    y_label: str,
    x: np.ndarray,
    curves: Pair | None = None,
    spans: Pair | None = None,
    backdrop: np.ndarray | None = None,
) -> str:
    """Two curves over `x`, or two sets of spans over a backdrop; each pair is (yours, target)."""
    bottom = 215 if y_label else 80
    top = TOP + 40 if spans else TOP
    heights = np.concatenate([[0.0], *(curves or ()), [] if backdrop is None else backdrop])
    heights = heights[np.abs(heights) < 1e300]
    y_range = (heights.min(), heights.max() if np.ptp(heights) else 1.0)
    x_range = (x[0], x[-1]) if 0 < x[-1] - x[0] < 1e300 else (0.0, 1.0)

    def across(values: np.ndarray) -> np.ndarray:
        return np.interp(values, x_range, (LEFT, RIGHT))

    def up(values: np.ndarray) -> np.ndarray:
        return np.interp(values, y_range, (bottom, top))

    def curve(y: np.ndarray, style: str) -> str:
        shown = np.flatnonzero(np.isfinite(y))[:: max(1, x.size // 400)]
        pairs = zip(across(x[shown]).tolist(), up(y[shown]).tolist(), strict=True)
        points = " ".join(f"{px:.1f},{py:.1f}" for px, py in pairs)
        return f'<polyline points="{points}" fill="none" stroke-width="2.5" {style}/>'

    parts = [_line(f"M{LEFT} {bottom}H{RIGHT}"), _text(305, bottom + 36, x_label)]
    for tick in _ticks(x_range):
        at = across(tick)
        parts += [_line(f"M{at:.1f} {bottom}v4"), _text(at, bottom + 18, f"{tick:.6g}")]
    if y_label:
        parts.append(_line(f"M{LEFT} {top}V{bottom}"))
        parts.append(f'<g transform="rotate(-90)">{_text(-(top + bottom) / 2, 14, y_label)}</g>')
        for tick in _ticks(y_range):
            at = up(tick)
            parts += [_line(f"M{LEFT} {at:.1f}h-4"), _text(LEFT - 7, at + 4, f"{tick:.3g}", "end")]
    if backdrop is not None:
        parts.append(curve(backdrop, f'stroke="{GREY}"'))
    dashed = f'{TARGET} stroke-dasharray="6 4"' if curves else TARGET
    if curves:
        parts += [curve(curves[0], YOURS), curve(curves[1], dashed)]
    for row, (pieces, style) in enumerate(zip(spans or (), (YOURS, TARGET), strict=False)):
        for ends in pieces:
            parts += _span(ends, across(ends), x_range, TOP + 8 + 18 * row, bottom, style)
    parts += [_line("M200 12h30", YOURS, 3), _text(236, 16, "yours", "start")]
    parts += [_line("M310 12h30", dashed, 3), _text(346, 16, "target", "start")]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 45}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(parts)}</svg>"
    )


def _span(
    ends: np.ndarray, at: np.ndarray, limits: tuple[float, float], y: int, bottom: int, style: str
) -> list[str]:
    """A bar between two ends, which fall `at` these places. An end that is off the scale gets an
    arrow and its value, since a mark at the edge would claim that it is the edge's value."""
    parts = [] if np.isnan(at).any() else [_line(f"M{at[0]:.1f} {y}H{at[1]:.1f}", style, 3)]
    slack = (limits[1] - limits[0]) / (RIGHT - LEFT)  # A pixel
    for end, place in zip(ends, at, strict=True):
        if limits[0] - slack <= end <= limits[1] + slack:
            drop = _line(f"M{place:.1f} {y}V{bottom}", f'{style} stroke-dasharray="2 3"')
            parts += [_line(f"M{place:.1f} {y - 6}v12", style, 3), drop]
    for edge, way, anchor, beyond in (
        (LEFT, -1, "start", ends[ends < limits[0] - slack]),
        (RIGHT, 1, "end", ends[ends > limits[1] + slack]),
    ):
        if beyond.size:
            values = " to ".join(dict.fromkeys(f"{end:.4g}" for end in beyond))
            arrow = f"M{edge} {y}h{12 * way}m{-7 * way} -6l{7 * way} 6l{-7 * way} 6"
            label = _text(edge - 4 * way, y - 6, f"{values}, off the scale", anchor)
            parts += [_line(arrow, style, 3), label]
    return parts


def as_html(svg: str) -> str:
    """The picture as an `<img>`, which JupyterLab shows even in an untrusted notebook."""
    encoded = base64.b64encode(svg.encode()).decode()
    return f'<img alt="Your answer beside the target" src="data:image/svg+xml;base64,{encoded}">'


def _ticks(limits: tuple[float, float]) -> np.ndarray:
    """At most six round numbers."""
    least = (limits[1] - limits[0]) / 5 or 1.0
    power = 10 ** np.floor(np.log10(least))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= least * (1 - 1e-9))
    ticks = (np.ceil(limits[0] / step) + np.arange(6)) * step + 0.0
    return ticks[(ticks >= limits[0]) & (ticks <= limits[1])]


def _line(path: str, style: str = f'stroke="{GREY}"', width: int = 1) -> str:
    return f'<path d="{path}" fill="none" stroke-width="{width}" {style}/>'


def _text(x: float | np.ndarray, y: float | np.ndarray, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
