import math
import random
import re
from decimal import Decimal

import numpy as np
import pytest

from chalkstep.engine.base.arithmetic import (
    as_shown,
    call,
    counted,
    dot,
    figure,
    num,
    percent,
    score_text,
    sub,
    total,
    vector,
)
from chalkstep.engine.base.explanation import Worked

CALCULATOR = {
    "sqrt": math.sqrt,
    "tanh": math.tanh,
    "ln": math.log,
    "σ": lambda z: (1 + math.tanh(z / 2)) / 2,
}


def as_python(text):
    """Printed arithmetic, read as a student would: ·10ⁿ is a multiplication like any other."""
    raised = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    text = re.sub(r" \[.*?\]", "", text)
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"**({power[0].translate(raised)})", text)
    text = re.sub(r"(?<![\d)|])\|", "abs(", text.replace("||", "| |")).replace("|", ")")
    return text.translate(str.maketrans({"−": "-", "×": "*", "·": "*", "√": "sqrt"}))


def calculate(text):
    return eval(as_python(text), dict(CALCULATOR))


def random_expression(rng, depth):
    if not depth or rng.random() < 0.15:
        return num(rng.gauss(0, 1) * 10.0 ** rng.choice([0, 0, 0, 1, -2, 4, 5, -6, 8]))
    a, b = (random_expression(rng, depth - 1) for _ in range(2))
    positive = a**2 + 0.5
    functions = [call("tanh", a), call("max", a, b), call("√", positive), call("ln", positive)]
    return rng.choice([a + b, a - b, a * b, a / positive, b / 3.7, -a, a**2, rng.choice(functions)])


def test_the_printed_expression_has_the_expression_s_value():
    rng = random.Random(0)
    for _ in range(1500):
        expression = random_expression(rng, 3)
        assert calculate(expression.text(17)) == pytest.approx(expression.value(), 1e-7, 1e-12)


def test_the_printed_working_gives_the_printed_answer_to_its_last_place():
    rng = random.Random(1)
    for _ in range(1500):
        expression = random_expression(rng, 3)
        working, answer = Worked("a", expression, expression.value()).parts()
        if match := re.fullmatch("a = (.*) ([=≈]) ", working):
            shown, got = calculate(answer), calculate(match[1])
            place = 10.0 ** (Decimal(f"{shown:.3e}").adjusted() - 3)
            place = place if "·" in answer else min(place, 1)
            assert abs(got - shown) <= (1.51 * place if match[2] == "≈" else 1e-9 * abs(shown))


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (num(0.5) * 2 + 1, "0.5 × 2 + 1"),
        (num(1) - (num(2) - 3), "1 − (2 − 3)"),
        (num(1) / (num(2) * 3), "1 / (2 × 3)"),
        (num(1) / 2e-9, "1 / (2·10⁻⁹)"),
        (num(-1) * -2, "−1 × (−2)"),
        (num(-2) ** 2, "(−2)²"),
        (-(num(2) ** 2), "−2²"),
        (-num(-2), "−(−2)"),
        (call("abs", num(1) - 4), "|1 − 4|"),
        (call("σ", -800), "σ(−800)"),
        (dot(np.array([2.0, -1]), np.array([3.0, 4]), 1.0), "1 + 2 × 3 + (−1 × 4)"),
    ],
)
def test_brackets_go_where_a_person_would_put_them(expression, text):
    assert expression.text() == text
    assert calculate(text) == pytest.approx(expression.value())


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (2 / 3, "0.6667"),
        (-1234.56, "−1235"),
        (9999.7, "10000"),
        (123456.7, "123457"),
        (1.5e12, "1.5·10¹²"),
        (-2e-7, "−2·10⁻⁷"),
    ],
)
def test_figures(value, text):
    assert figure(value) == text
    assert calculate(text) == pytest.approx(as_shown(value, 4), 1e-15)


def test_cancellation_gets_more_figures_and_exact_working_an_equals_sign():
    close = num(1.00001234) - 1
    assert str(Worked("d", close, close.value())) == "d = 1.00001234 − 1 = 1.234·10⁻⁵"
    assert str(Worked("t", num(1) / 3, 1 / 3, "roughly")) == "t = 1 / 3 ≈ 0.3333   roughly"
    assert str(Worked("w", num(0.25), 0.25)) == "w = 0.25"


def test_working_survives_a_divisor_that_rounds_to_zero_and_an_overflow():
    steep = num(1) / (num(1.00001) - 1)
    assert str(Worked("s", steep, steep.value())) == "s = 1 / (1.00001 − 1) = 100000"
    assert str(Worked("s", num(1e200) ** 2, math.inf)) == "s = (1·10²⁰⁰)² ≈ ∞"


@pytest.mark.parametrize("size", [1, 3, 4, 5, 1200])
def test_a_long_sum_is_cut_short_and_loses_no_term(size):
    terms = np.arange(1.0, size + 1)
    for first in (None, 0, size - 1):
        expression = total(terms, lambda i: num(terms[i]), first=first)
        assert calculate(expression.text()) == expression.value() == terms.sum()
        assert expression.text().split()[0] == figure(terms[first or 0])
        assert expression.text().endswith(f"[{size - 3:,} more]") == (size > 4)


def test_small_wordings():
    assert (sub("w", 12), counted(1, "point"), counted(1200, "class", "classes")) == (
        "w₁₂",
        "1 point",
        "1,200 classes",
    )
    assert vector(np.arange(-1.0, 5)) == "(−1, 0, 1, 2, …)"


def test_a_final_five_rounds_up_as_it_does_by_hand():
    assert [figure(0.53125), figure(-1.0625), figure(12344.5)] == ["0.5313", "−1.063", "12345"]
    assert as_shown(0.53125, 4) == 0.5313
    assert (score_text(71 / 80), percent(0.8125), percent(0.9999)) == ("0.888", "81.3%", "99.9%")
    assert figure(0.1, 17) == "0.10000000000000001"
