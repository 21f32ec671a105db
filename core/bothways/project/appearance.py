"""Options that change how a result is shown, and not the result."""

from bothways.options import Kind, Option

SELECTED: Option[str | None] = Option(
    "selected",
    Kind.TEXT,
    None,
    "Selected line",
    "The method whose band, residuals and diagnostics are shown.",
)
RESIDUALS = Option(
    "residuals",
    Kind.CHOICE,
    "own",
    "Residuals",
    "The way in which each point is carried to the line.",
    choices={
        "own": "Method's own",
        "vertical": "Vertical",
        "horizontal": "Horizontal",
        "perpendicular": "Perpendicular",
    },
)
BAND = Option(
    "band",
    Kind.CHOICE,
    "confidence",
    "Band",
    "The band about the selected line. Only some models define a prediction band.",
    choices={"confidence": "Confidence band", "prediction": "Prediction band", "none": "No band"},
)
SEGMENTS = Option(
    "segments", Kind.SWITCH, False, "Segments", "Join each point to its projection on the selected line."
)
ERROR_BARS = Option(
    "error_bars",
    Kind.SWITCH,
    True,
    "Error bars",
    "Draw the declared errors: 1σ bars, or 95% ellipses where they are correlated.",
)
EQUAL_ASPECT = Option(
    "equal_aspect",
    Kind.SWITCH,
    False,
    "Equal aspect",
    "Give both axes the same scale, so that right angles look right.",
)
EQUATION = Option(
    "equation",
    Kind.SWITCH,
    False,
    "Equation",
    "Write the selected line's equation, interval and n on the figure.",
)
TRUE_LINE = Option(
    "true_line", Kind.SWITCH, True, "True line", "On generated data, draw the line that the points came from."
)
SMALL_MULTIPLES = Option(
    "small_multiples", Kind.SWITCH, False, "One panel per group", "Draw each group in its own panel."
)
PARALLEL_LINES = Option(
    "parallel_lines", Kind.SWITCH, False, "Parallel lines", "Draw the groups' lines with their common slope."
)
STANDARD_ERRORS = Option(
    "standard_errors", Kind.SWITCH, False, "Show ± SE", "Give standard errors in place of intervals."
)
LOOP_RESULT = Option(
    "loop_result",
    Kind.CHOICE,
    "slope",
    "Plot",
    "The result to plot against the loop's value.",
    choices={
        "slope": "Slope",
        "intercept": "Intercept",
        "slope-width": "Slope interval width",
        "intercept-width": "Intercept interval width",
    },
)
STEP: Option[int | None] = Option(
    "step", Kind.INTEGER, None, "Step", "The optimiser's step to show.", low=0, unset="last"
)
DISPLAY_OPTIONS = (
    SELECTED,
    RESIDUALS,
    BAND,
    SEGMENTS,
    ERROR_BARS,
    EQUAL_ASPECT,
    EQUATION,
    TRUE_LINE,
    SMALL_MULTIPLES,
    PARALLEL_LINES,
    STANDARD_ERRORS,
    LOOP_RESULT,
    STEP,
)


def _text(key: str, label: str) -> Option[str | None]:
    return Option(
        key,
        Kind.TEXT,
        None,
        label,
        f"The figure's {label.lower()}, in place of its own. It is plain text: paste ⁸⁷Rb or m² as such.",
    )


def _limit(key: str, label: str) -> Option[float | None]:
    return Option(
        key, Kind.NUMBER, None, label, "An end of the first panel's axis, in the column's own units."
    )


TITLE, X_LABEL, Y_LABEL = _text("title", "Title"), _text("x_label", "X label"), _text("y_label", "Y label")
X_MIN, X_MAX = _limit("x_min", "X from"), _limit("x_max", "X to")
Y_MIN, Y_MAX = _limit("y_min", "Y from"), _limit("y_max", "Y to")
WIDTH = Option("width", Kind.NUMBER, 174.0, "Width, mm", "The figure's width in millimetres.", 30, 1000)
HEIGHT: Option[float | None] = Option(
    "height", Kind.NUMBER, None, "Height, mm", "The figure's height in millimetres.", 30, 1000
)
DPI = Option("dpi", Kind.INTEGER, 600, "Dots per inch", "The resolution of a PNG or TIFF file.", 50, 2400)
FONT_SIZE = Option(
    "font_size", Kind.NUMBER, 8.0, "Font size, pt", "The size of the figure's text in points.", 4, 40
)
MAIN_PANEL_ONLY = Option(
    "main_panel_only", Kind.SWITCH, False, "First panel only", "Leave out the residuals and any other panel."
)
NO_LEGEND = Option(
    "no_legend", Kind.SWITCH, False, "No legend", "Leave out the legend, for a caption to explain the lines."
)
STYLE_OPTIONS = (
    WIDTH,
    HEIGHT,
    DPI,
    FONT_SIZE,
    TITLE,
    X_LABEL,
    Y_LABEL,
    X_MIN,
    X_MAX,
    Y_MIN,
    Y_MAX,
    MAIN_PANEL_ONLY,
    NO_LEGEND,
)

WIDTH_PRESETS = {"Single column": 84.0, "Double column": 174.0}
