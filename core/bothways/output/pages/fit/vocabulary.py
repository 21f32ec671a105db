"""The names by which other fields know the same thing."""

OTHER_NAMES = {"Geometric mean": "SMA", "MSWD": "χ²/df"}


def with_other_name(name: str) -> str:
    return f"{name} ({OTHER_NAMES[name]})" if name in OTHER_NAMES else name
