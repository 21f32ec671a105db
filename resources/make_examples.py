"""Writes the bundled examples. All are generated, from fixed seeds, and each file says so."""

from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "bothways_resources" / "examples"


def write(name, about, header, rows):
    lines = [f"# Generated example, not real measurements. {about}", header, *(",".join(row) for row in rows)]
    (FOLDER / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def assays(rng):
    truth = np.exp(rng.normal(0.15, 0.42, 80))
    old, new = truth + rng.normal(0, 0.07, 80), 1.05 * truth - 0.04 + rng.normal(0, 0.07, 80)
    rows = [
        [f"S{index + 1:03}", f"{a:.2f}", f"{b:.2f}"]
        for index, (a, b) in enumerate(zip(old, new, strict=True))
    ]
    rows[16][2], rows[51][2] = "", "hemolysed"
    write(
        "assays.csv",
        "The true line is y = 1.05x - 0.04.",
        "Sample,Current assay (mg/dL),New assay (mg/dL)",
        rows,
    )


def leaves(rng):
    rows = []
    for site, count, centre, elevation in (
        ("Coast", 26, -0.05, 2.0),
        ("Valley", 22, 0.1, 2.12),
        ("Ridge", 24, 0.3, 2.26),
    ):
        life = rng.normal(centre, 0.24, count)
        mass = elevation + 0.7 * life + rng.normal(0, 0.042, count)
        life += rng.normal(0, 0.06, count)
        rows += [[site, f"{10**a:.2f}", f"{10**b:.1f}"] for a, b in zip(life, mass, strict=True)]
    write(
        "leaves.csv",
        "The true exponent is 0.7 at every site.",
        "Site,Leaf life (years),Leaf mass per area (g/m²)",
        rows,
    )


def isochron(rng):
    x = np.sort(rng.uniform(150, 900, 10))
    y = 0.55 + np.expm1(1.666e-5 * 155) * x
    sx, sy, rho = (
        x * rng.uniform(0.008, 0.016, 10),
        y * rng.uniform(0.007, 0.014, 10),
        rng.uniform(0.3, 0.75, 10),
    )
    first, second = rng.standard_normal((2, 10))
    x, y = x + sx * first, y + sy * (rho * first + np.sqrt(1 - rho**2) * second)
    rows = [
        [f"{a:.1f}", f"{200 * b / a:.2f}", f"{c:.4f}", f"{200 * d / c:.2f}", f"{e:.2f}"]
        for a, b, c, d, e in zip(x, sx, y, sy, rho, strict=True)
    ]
    write(
        "isochron.csv",
        "The true age is 155 Ma.",
        "187Re/188Os,x error 2σ %,187Os/188Os,y error 2σ %,rho",
        rows,
    )


def sensor(rng):
    pressure = np.repeat(np.arange(0, 501, 50), 4)
    volts = 0.5 + 0.008 * pressure + rng.normal(0, 0.04, len(pressure))
    rows = [[str(a), f"{b:.3f}"] for a, b in zip(pressure, volts, strict=True)]
    write("sensor.csv", "The true line is y = 0.008x + 0.5.", "Pressure (kPa),Output (V)", rows)


def analytes(rng):
    rows = []
    for name, unit, centre, spread, sd, cv, slope, digits in (
        ("Calcium", "mmol/L", 2.4, 0.14, 0.02, 0.005, 1.005, 2),
        ("Urea", "mmol/L", 8, 0.6, 0.08, 0.018, 0.99, 1),
        ("Albumin", "g/L", 37, 0.18, 0.5, 0.005, 0.93, 0),
        ("Ferritin", "µg/L", 70, 1.0, 0.5, 0.035, 1.02, 1),
    ):
        truth = centre * np.exp(rng.normal(0, spread, 44))
        old, new = np.array([truth, slope * truth]) + np.hypot(sd, cv * truth) * rng.normal(size=(2, 44))
        if name == "Urea":
            new[12] /= 10
        rows += [
            [f"P{101 + k}", name, unit, f"{old[k]:.{digits}f}", f"{new[k]:.{digits}f}"] for k in range(44)
        ]
    about = "New reads albumin 7% low, and one urea has a slipped decimal point."
    write("analytes.csv", about, "Sample,Analyte,Units,Current,New", rows)


def particles(rng):
    days = np.datetime64("2026-03-01") + np.arange(45, dtype="m8[D]")
    reference, humidity = np.exp(rng.normal(2.4, 0.55, 45)), rng.uniform(30, 90, 45)
    reading = reference * (0.8 + 0.006 * humidity) - 0.8 + rng.normal(0, 0.9, 45)
    rows = [
        [str(day), f"{a:.1f}", f"{b:.1f}", f"{c:.0f}"]
        for day, a, b, c in zip(days, reference, reading, humidity, strict=True)
    ]
    header = "Date,Reference (µg/m³),Sensor (µg/m³),Humidity (%)"
    write("particles.csv", "Daily means of PM2.5. The sensor reads higher in damp air.", header, rows)


def nitrate(rng):
    def absorbance(amount):
        return f"{0.004 + 0.082 * amount + rng.normal(0, np.hypot(0.0006, 0.0015 * amount)):.4f}"

    amounts = np.repeat([0, 0.25, 0.5, 1, 2.5, 5, 10, 20], 3)
    rows = [[f"Standard {amount:g}", f"{amount:g}", absorbance(amount), ""] for amount in amounts]
    for name, amount, dilution in (
        ("Well", 3.4, ""),
        ("River", 0.9, ""),
        ("Drain", 7.7, "10"),
        ("Rain", 0, ""),
    ):
        rows += [[name, "", absorbance(amount), dilution] for _ in range(2)]
    about = "Standards and four unknowns, whose true values are 3.4, 0.9, 77 and 0."
    write("nitrate.csv", about, "Sample,Nitrate (mg/L),Absorbance,Dilution", rows)


def results(rng):
    rows = []
    for name, unit, centre, cv, slope, digits in (
        ("Magnesium", "mmol/L", 0.85, 0.02, 1.0, 2),
        ("Bilirubin", "µmol/L", 14, 0.04, 1.08, 1),
    ):
        truth = centre * np.exp(rng.normal(0, 12 * cv, 36))
        for instrument, scale in (("Current", 1), ("New", slope)):
            values = scale * truth * (1 + rng.normal(0, cv, 36))
            rows += [[f"P{201 + k}", name, instrument, f"{v:.{digits}f}", unit] for k, v in enumerate(values)]
    rows[80][3] = "<2.0"
    rows.append([*rows[40][:3], f"{float(rows[40][3]) + 0.01:.2f}", rows[40][4]])
    del rows[130]
    about = "New reads bilirubin 8% high. One result was rerun, and one is missing."
    write(
        "results.csv", about, "Sample,Analyte,Instrument,Result,Units", sorted(rows, key=lambda row: row[0])
    )


def analysers(rng):
    truth = np.exp(rng.normal(1.8, 0.35, 42))
    for name, spelling, samples, slope in (
        ("old", "G{:03}", np.arange(40), 1.0),
        ("new", "g{:03}", rng.permutation(42)[:41], 1.03),
    ):
        rows = [[spelling.format(k + 1), f"{slope * truth[k] * rng.normal(1, 0.02):.2f}"] for k in samples]
        write(f"{name}-analyser.csv", "The new analyser reads 3% high.", "Sample,Glucose (mmol/L)", rows)


def loggers(rng):
    minutes = np.arange(0, 6 * 24 * 60, 5)
    weather = np.convolve(rng.normal(0, 1.6, len(minutes) + 47), np.hanning(48), "valid")
    ozone = np.maximum(38 - 18 * np.cos((minutes - 180) * 2 * np.pi / 1440) + weather, 2)
    start = np.datetime64("2026-06-01T00:00")

    def rows(times, values):
        return [
            [str(start + np.timedelta64(int(t), "m")).replace("T", " "), f"{v:.1f}"]
            for t, v in zip(times, values, strict=True)
        ]

    hourly = ozone.reshape(-1, 12).mean(axis=1) + rng.normal(0, 0.5, len(minutes) // 12)
    write("station.csv", "Hourly means of ozone.", "Time (UTC),Reference (ppb)", rows(minutes[::12], hourly))
    readings, running = 0.85 * ozone + 4 + rng.normal(0, 3, len(minutes)), (minutes < 3020) | (minutes > 3320)
    about = "The true line is y = 0.85x + 4. The clock is two hours ahead of the station's."
    write("logger.csv", about, "Time,Logger (ppb)", rows(minutes[running] + 120, readings[running]))


def wells(rng):
    iron = rng.normal(0, 0.5, 70)
    arsenic = 10 ** (0.55 + 0.9 * iron + rng.normal(0, 0.2, 70))
    arsenic[np.argsort(iron)[[8, 40]]] *= 100
    rows = [
        [f"W{k + 1:02}", f"{10**a:.2f}", "<2" if b < 2 else f"{b:.1f}"]
        for k, (a, b) in enumerate(zip(iron, arsenic, strict=True))
    ]
    about = "The true exponent is 0.9. Arsenic is detected from 2, and two results are 100 times too high."
    write("wells.csv", about, "Well,Iron (mg/L),Arsenic (µg/L)", rows)


if __name__ == "__main__":
    for seed, make in (
        (5, assays),
        (2, leaves),
        (3, isochron),
        (4, sensor),
        (6, analytes),
        (7, particles),
        (8, nitrate),
        (9, results),
        (10, analysers),
        (11, loggers),
        (12, wells),
    ):
        make(np.random.default_rng(seed))
