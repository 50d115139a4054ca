"""Converting between units of one quantity."""

SIZES = (
    {"mg": 1e-3, "g": 1.0, "kg": 1e3, "lb": 453.59237, "lbs": 453.59237},
    {"mm": 1.0, "cm": 10.0, "m": 1e3, "km": 1e6, "ft": 304.8},
    {"ms": 1.0, "min": 60_000.0},
    {"MHz": 1.0, "GHz": 1e3},
    {"km/h": 1.0, "mph": 1.609344},
    {"€": 1.0, "EUR": 1.0},
    {"£": 1.0, "GBP": 1.0},
)


def factor(given: str, wanted: str) -> float | None:
    """What turns a number in one unit into the other; None if no number does."""
    if given == wanted:
        return 1.0
    return next((s[given] / s[wanted] for s in SIZES if given in s and wanted in s), None)
