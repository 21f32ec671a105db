"""A value for every style option, and data that suit them."""

import numpy as np

SAMPLES = 24
STYLES = {
    "width": 120,
    "height": 110,
    "dpi": 100,
    "main_panel_only": True,
    "point_color": "#aa0000",
    "point_marker": "open-square",
    "point_size": 2,
    "point_opacity": 0.3,
    "line_color": "#00aa00",
    "line_dash": "dotted",
    "line_width": 3,
    "line_opacity": 0.5,
    "band_color": "#0000aa",
    "band_opacity": 0.6,
    "frame": True,
    "ticks_inside": True,
    "grid": True,
    "font": "times",
    "font_size": 10,
    "no_legend": True,
    "legend_at": "bottom-left",
    "equation_at": "1,0.3",
    "legend_text": "Best line",
    "title": "Growth",
    "x_label": r"$M_\odot$",
    "y_label": "Size",
    "equation_text": "$a$ = 1; Two",
    "x_min": -5,
    "x_max": 30,
    "x_step": 2.5,
    "y_min": -10,
    "y_max": 60,
    "y_step": 4,
    "color_column": "site",
    "label_column": "id",
    "label_rows": [3, 20],
    "note": "8,6,Look here",
    "arrow": "8,7,6,12",
    "reference_line": "1,5,Earlier work",
    "overlay": "diagnostics",
    "beside": "diagnostics",
}


def table():
    mass = np.linspace(1, 12, SAMPLES)
    return {
        "mass": mass.tolist(),
        "length": (2 * mass + 3 + np.random.default_rng(2).normal(0, 1.5, SAMPLES)).tolist(),
        "site": ["North", "South", "East"] * (SAMPLES // 3),
        "id": [f"S{row}" for row in range(SAMPLES)],
    }
