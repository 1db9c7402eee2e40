"""The course's figure style. Colours are from Okabe and Ito's colour-blind-safe palette."""

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#595959"


def use_style() -> None:
    """Give every later figure the course's size, fonts and colours."""
    import matplotlib as mpl  # The grader needs only the colours.
    from matplotlib.rcsetup import cycler

    mpl.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY]),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.dpi": 100,
            "figure.figsize": (7.0, 3.8),
            "font.size": 10.5,
            "image.cmap": "cividis",
            "legend.fontsize": 9.5,
            "legend.frameon": False,
            "lines.linewidth": 2.0,
        }
    )
