"""Small pieces of text that many messages share."""


def listed(names: list[str], most: int = 6) -> str:
    names = list(dict.fromkeys(names))
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def number_text(value: float) -> str:
    """The shortest text that gives back the same number."""
    return repr(float(value)).removesuffix(".0")


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str, verb: str = "") -> str:
    """`verb` is `is` or `has`."""
    agreeing = verb if count == 1 else {"is": "are", "has": "have"}.get(verb, "")
    return f"{count:,} {plural(noun, count)} {agreeing}".strip()
