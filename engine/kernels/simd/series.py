"""The exponential and the logarithm, in lanes."""

import math

from chalkstep.engine.kernels.simd.compiling import inlined
from chalkstep.engine.kernels.simd.lanes import (
    Lanes,
    exponent,
    if_less,
    into_exponent,
    multiply_add,
)

LN2 = math.log(2)
LN2_HIGH = 0.6931471803691238  # few enough bits that a whole multiple of it is exact
LN2_LOW = 1.9082149292705877e-10
# Adding this leaves a whole number k, plus 1023, in the lowest bits: `into_exponent` then gives 2ᵏ.
ROUNDER = 1.5 * 2.0**52 + 1023
LOWEST_EXPONENT = -700.0  # below this eˣ is taken as zero, short of the slow subnormal numbers
EXP_TERMS = tuple(1 / math.factorial(n) for n in range(13, 1, -1))
LOG_TERMS = tuple(2 / n for n in range(21, 1, -2))


@inlined
def exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """For x ≤ 0, the pair (2ᵏ, m) with eˣ = 2ᵏ + m, from which eˣ − 1 loses no digits either."""
    held = if_less(x, LOWEST_EXPONENT, LOWEST_EXPONENT, x)
    rounded = multiply_add(held, 1 / LN2, ROUNDER)
    k = rounded - ROUNDER
    r = multiply_add(k, -LN2_LOW, multiply_add(k, -LN2_HIGH, held))
    # Taylor's series for eʳ − 1, as two halves that the processor works on side by side.
    square = r * r
    odd, even = EXP_TERMS[0], EXP_TERMS[1]
    for n in range(2, len(EXP_TERMS), 2):
        odd = multiply_add(odd, square, EXP_TERMS[n])
        even = multiply_add(even, square, EXP_TERMS[n + 1])
    power = if_less(x, LOWEST_EXPONENT, 0.0, into_exponent(rounded))
    return power, power * multiply_add(multiply_add(odd, r, even), square, r)


@inlined
def log1p(x: Lanes) -> Lanes:
    """ln(1 + x) for x ≥ 0: with 1 + x = 2ᵏ(1 + s)/(1 − s), it is k ln 2 + 2 artanh s."""
    k = exponent((x + 1.0) * math.sqrt(2)) - 1023.0
    power = into_exponent(k + ROUNDER)
    s = (x - (power - 1.0)) / (x + (power + 1.0))
    square = s * s
    series = LOG_TERMS[0]
    for n in range(1, len(LOG_TERMS)):
        series = multiply_add(series, square, LOG_TERMS[n])
    return multiply_add(k, LN2, s * multiply_add(series, square, 2.0))
