import math

import numpy as np
import pytest

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.expressions import FUNCTIONS, Substituted, parse, spelt

NAMED = {"a": np.array([2.0, -3, 0, np.nan]), "b c": np.array([2.0, 5, 0, 1])}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/3", 1 / 3),
        ("SQRT(10)", math.sqrt(10)),
        ("2 + 3 × 4 − 1", 13),
        ("8 / 4 / 2 - 1 - 1", -1),
        ("-2^2", -4),
        ("2^3**2", 512),
        ("2^-1 + .5e1", 5.5),
        ("max(1, min(5, 3)) * cos(pi)", -3),
        ("(1 < 2) + (2 <= 2) + (1 = 1) + (1 != 1) + (1 > 1) + (1 >= 1)", 4),
        ("+".join("1" * 250), 250),
    ],
)
def test_values(text, value):
    assert parse(text).values({}) == pytest.approx(value)


def test_what_has_no_value_is_a_gap():
    for text, expected in [
        ('a / "b c"', [1, -0.6, np.nan, np.nan]),
        ("log(a)", [math.log(2), np.nan, np.nan, np.nan]),
        ("a < 'b c'", [0, 1, 0, np.nan]),
        ("a + 9^9^9^9", [np.nan] * 4),
    ]:
        assert np.allclose(parse(text).values(NAMED), expected, equal_nan=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("1 +", "ends too soon"),
        ("(1", "bracket is not closed"),
        ("1)", "does not belong"),
        ("2a", "missing before “a”"),
        ("living area", "goes in quotes"),
        ('"a', "quote is not closed"),
        ("1 < 2 < 3", "does not belong"),
        ("min(1)", "two numbers"),
        ("1e999", "too large"),
        ("open(1)", "no function “open”"),
        ("a[0]", "does not belong"),
        ("(" * 21 + "1" + ")" * 21, "nested 20 deep"),
        ("-" * 400 + "1", "nested 20 deep"),
        ("1" * 501, "500 characters"),
    ],
)
def test_bad_formulas_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@pytest.mark.parametrize("name", ["x₁", "Income (k$)", 'say "hi"', "pi", "2nd", "log"])
def test_any_name_can_be_spelt(name):
    assert parse(parse("a + log(a)").renamed("a", name)).names == (name,)
    assert parse(spelt(name)).names == (name,)


def test_the_source_for_a_script_gives_the_same():
    calls = [f"{name}({', '.join('a2'[: f.arguments])})" for name, f in FUNCTIONS.items()]
    compared = [f"a - 1 {sign} -'b c' + 3" for sign in ("<", "<=", ">", ">=", "=", "!=")]
    for text in [*calls, *compared, "-a^2 - (1 - a) / 2", "(a + 1) * (a - 1)", "a"]:
        formula = parse(text)
        with np.errstate(all="ignore"):
            got = eval(formula.python(lambda name: f"rows[{name!r}]"), {"np": np, "rows": NAMED})
        got = np.where(np.isfinite(got), got, np.nan)
        assert np.allclose(got, formula.values(NAMED), equal_nan=True), text


def test_the_working_has_the_numbers_in_it():
    working = Substituted(parse("-a^2*max(a,b)-1"), {"a": -3.0, "b": 0.5})
    assert (working.text(), working.value()) == ("−(−3)^2 × max((−3), 0.5) − 1", -5.5)
