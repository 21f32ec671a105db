import random

import pytest

from bothways.data.readers import READING_OPTIONS, read_text
from bothways.errors import BothwaysError
from bothways.options import Settings

CELLS = [
    *[
        "1",
        "2.5",
        "120",
        "3",
        "-4",
        "1,5",
        "007",
        "-9999",
        "999",
        "<1",
        "n/a",
        "",
        "",
        '"',
        "12 L",
        "480 H",
        "5 g",
    ],
    *[
        "1 ± 0.1",
        "2 ± 3%",
        "1.2(3)",
        "2024-01-02",
        "01/02/2024",
        "13/02/24",
        "10:30",
        "24:00",
        "31/31/2024",
        "20240131",
    ],
    *[
        "x",
        "y",
        "date",
        "time",
        "S1",
        "S2",
        "Mean",
        "SD",
        "Total",
        "Slope",
        "R2",
        "g",
        "# x",
        "#",
        "% a",
        "Data:",
        "---",
    ],
]


@pytest.mark.parametrize("seed", range(4))
def test_any_table_is_refused_or_has_every_line_accounted_for(seed):
    rng = random.Random(seed)
    for _ in range(150):
        separator = rng.choice(",;\t ")
        kinds = [rng.sample(CELLS, 2) for _ in range(rng.randint(1, 4))]
        lines = []
        for _ in range(rng.randint(1, 10)):
            usual, odd = [rng.choice(kind) for kind in kinds], rng.choices(CELLS, k=rng.randint(0, 4))
            lines.append(separator.join(usual if rng.random() < 0.6 else odd))
        text = "\n".join(lines)
        transpose = rng.choice([None, None, False, True])
        try:
            data = read_text(text, "t", Settings.parse(READING_OPTIONS, {"transpose": transpose}))
        except BothwaysError:
            continue
        assert len(set(data.names)) == len(data.names), text
        assert all(len(column.texts()) == len(data) for column in data.columns), text
        if not transpose and '"' not in text:
            filled = {number for number, line in enumerate(lines, 1) if line.strip(",;\t ")}
            # What is left is the header.
            assert len(filled - {*data.file_rows} - {number for number, _ in data.skipped}) <= 1, text
