"""Numbers as a class should read them. Plain text, so it suits charts, formulas and lessons alike."""

import math

UNDEFINED = "undefined"

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _signed(text: str) -> str:
    return text.lstrip("-") if not text.strip("-0.,") else text.replace("-", "−")


def _special(value: float) -> str:
    return UNDEFINED if math.isnan(value) else "∞" if value > 0 else "−∞"


def _scientific(mantissa: str, exponent: int) -> str:
    power = f"10{str(exponent).translate(_RAISED)}"
    return power if mantissa == "1" else f"{_signed(mantissa)}\xa0×\xa0{power}"


def short(value: float, figures: int = 3) -> str:
    """So many significant figures, without trailing zeros; whole parts are never cut."""
    if not math.isfinite(value):
        return _special(value)
    if value == 0:
        return "0"
    if not 1e-4 <= abs(value) < 1e15:
        mantissa, exponent = f"{value:.{min(figures, 3) - 1}e}".split("e")
        return _scientific(f"{float(mantissa):g}", int(exponent))
    text = f"{value:,.{max(figures - 1 - math.floor(math.log10(abs(value))), 0)}f}"
    return _signed(text.rstrip("0").rstrip(".") if "." in text else text)


def count(value: float) -> str:
    """A real or imagined count, exact to the 0.001 that a pseudo-count can be.

    Counts stand in lists such as Beta(a, b), so a thin space parts their thousands.
    """
    whole = f"{value:,.3f}".rstrip("0").rstrip(".").replace(",", "\u202f")
    return short(value, 4) if abs(value) < 1 else _signed(whole)


def fixed(value: float, decimals: int = 2) -> str:
    if not math.isfinite(value) or abs(value) >= 1e15:
        return short(value)
    return _signed(f"{value:,.{decimals}f}")


def chance(value: float | None, decimals: int = 3) -> str:
    """A probability. One that is only near 0 or 1 is never shown as 0 or 1."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if 0 < value < 10**-decimals:
        return short(value)
    if 0 < 1 - value < 0.5 * 10**-decimals:
        decimals = math.ceil(-math.log10(1 - value))
        if decimals > 13:
            return "≈ 1"
    return fixed(value, decimals)


def open_chance(value: float, *, exact: bool = False) -> str:
    """A probability that is 0 or 1 only by rounding, unless it is known to be `exact`."""
    if exact or 0 < value < 0.9999:
        return chance(value)
    return "> 0.9999" if value > 0 else "< 10⁻³⁰⁰"


def decimals_for(spread: float) -> int:
    """Enough decimals to tell apart values that differ by this much."""
    return min(max(math.ceil(-math.log10(max(spread, 1e-15))) + 1, 3), 13)


def from_log(log_value: float, plain_within: float = 13) -> str:
    """e to this power, also where a float could not hold it."""
    if log_value == -math.inf:
        return "0"
    if not abs(log_value) > plain_within:
        return short(math.exp(log_value))
    if abs(log_value) > 1e7:
        return f"exp({short(log_value)})"
    exponent, rest = divmod(log_value / math.log(10), 1)
    mantissa = f"{10**rest:.3g}"
    return _scientific("1", int(exponent) + 1) if mantissa == "10" else _scientific(mantissa, int(exponent))


def count_from_log(log_value: float) -> str:
    return f"{round(math.exp(log_value)):,}" if log_value < 20 else from_log(log_value)


def percent(fraction: float) -> str:
    return f"{short(100 * fraction, 6 if fraction > 0.9995 else 3)}%"


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + "s" * (n != 1)
