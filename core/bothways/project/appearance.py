"""Options that change how a result is shown, and not the result."""

from bothways.options import Kind, Option
from bothways.project import style

SELECTED: Option[str | None] = Option(
    "selected",
    Kind.TEXT,
    None,
    "Selected line",
    "The method whose band, residuals and diagnostics are shown.",
)
OPENED: Option[str | None] = Option(
    "opened",
    Kind.TEXT,
    None,
    "Opened part",
    "The group or data set that a comparison's pages show. By default, the first.",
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
    "The band about the selected line. Only some models define a prediction band, or a real scatter.",
    choices={
        "confidence": "Confidence band",
        "prediction": "Prediction band",
        "scatter": "Real scatter",
        "none": "No band",
    },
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
    True,
    "Equation",
    "Write the selected line's equation, interval and statistics in an empty corner of the figure.",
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
    OPENED,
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

WIDTH = Option("width", Kind.NUMBER, 174.0, "Width, mm", "The figure's width in millimetres.", 30, 1000)
HEIGHT: Option[float | None] = Option(
    "height", Kind.NUMBER, None, "Height, mm", "The figure's height in millimetres.", 30, 1000
)
DPI = Option("dpi", Kind.INTEGER, 600, "Dots per inch", "The resolution of a PNG or TIFF file.", 50, 2400)
STYLE_OPTIONS = (WIDTH, HEIGHT, DPI, *style.OPTIONS)

WIDTH_PRESETS = {"Single column": 84.0, "Double column": 174.0}
