import math

import numpy as np
import pytest
import torch

from chalkstep.engine.algorithms.autodiff import textbook
from chalkstep.engine.algorithms.autodiff.training import graph_for
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.quiz.asking import next_question
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.session import Session
from tests.engine.tracing import check_variables, traced
from tests.engine.walking import check_pages, checked_frame, walk
from tests.support import result, run

UNREAD = load_data("xor")
UNARY = ("sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tanh", "sigmoid", "relu", "abs")
FORMS = {f"{name}({{}})": getattr(torch, name) for name in UNARY} | {
    "(-{})": torch.neg,
    "({} + {})": torch.add,
    "({} - {})": torch.sub,
    "({} * {})": torch.mul,
    "({} / {})": torch.div,
    "({} ^ {})": torch.pow,
    "min({}, {})": torch.minimum,
    "max({}, {})": torch.maximum,
}


def grown(rng, leaves, depth):
    """A random expression as text, and the same in torch."""
    if not depth:
        name = rng.choice([*leaves, "2", "0.5"])
        return name, leaves[name] if name in leaves else torch.tensor(float(name)).double()
    forms = [form for form in FORMS for _ in range(form.count("{}") ** 2)]
    form = rng.choice(forms)
    parts = [grown(rng, leaves, depth - 1) for _ in range(form.count("{}"))]
    return form.format(*(text for text, _ in parts)), FORMS[form](*(value for _, value in parts))


def test_baydins_example():
    found = result(run("autodiff", UNREAD, at={"x1": 2, "x2": 5}))
    assert found["value"] == pytest.approx(11.652, abs=5e-4)
    assert found["gradient"] == pytest.approx({"x1": 5.5, "x2": 1.716}, abs=5e-4)


def test_random_expressions_agree_with_torch_and_their_arithmetic_adds_up():
    rng, compared = np.random.default_rng(0), 0
    for trial in range(200):
        at = dict(zip("xyz", rng.uniform(-1, 3, 3).round(2).tolist(), strict=True))
        leaves = {k: torch.tensor(v, dtype=torch.double, requires_grad=True) for k, v in at.items()}
        text, value = grown(rng, leaves, 1 + trial % 4)
        session = Session("autodiff", UNREAD, {"expression": text, "at": at})
        if session.problem:
            continue
        for _ in walk(session, 99) if trial < 40 else ():
            checked_frame(session)
            check_pages(session)
        session.timeline.forward(math.inf)
        value.backward()
        found, compared = result(session), compared + 1
        assert found["value"] == pytest.approx(value.item()), text
        expected = {name: leaves[name].grad.item() for name in found["gradient"]}
        assert found["gradient"] == pytest.approx(expected), text
    assert compared > 100


@pytest.mark.parametrize(
    ("expression", "x", "slope"),
    [
        ("x*x", 3, 6),
        ("x", 3, 1),
        ("x^2", -3, -6),
        ("x^0 + x^-1", 2, -0.25),
        ("e^x", 1, math.e),
        ("abs(x) + relu(x)", 0, 0),
        ("max(x, 1)", 1, 0.5),
        ("sigmoid(x)", -800, 0),
    ],
)
def test_special_cases(expression, x, slope):
    session = run("autodiff", UNREAD, expression=expression, at={"x": x})
    assert result(session)["gradient"] == pytest.approx({"x": slope})
    session.focus = Focus("node", (0,))
    assert bool(checked_frame(session).notice) == expression.startswith(("abs", "max"))


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("ln(x - 1)", "f = ln(v₁) is ln(−1) here, and only a number above 0"),
        ("sqrt(x - 1)", "no square root"),
        ("sqrt(x)", "a value but no slope"),
        ("1/x", "divided by 0"),
        ("(x - 1)^0.5", "only whole powers"),
        ("(-2)^x", "base above 0"),
        ("exp(1000 + x)", "beyond"),
        ("floor(x)", "flat"),
        ("x + 1/0", "cannot be worked out"),
        ("2 + 3", "no name"),
        ("open(x)", "no function"),
        ("(" * 30 + "x" + ")" * 30, "nested"),
        ("+".join("x" * 90), "80 at most"),
    ],
)
def test_what_cannot_be_differentiated_is_explained_and_the_remedy_works(expression, cause):
    session = Session("autodiff", UNREAD, {"expression": expression, "at": "x = 0"})
    assert cause in str(session.problem)
    session.change(session.problem.fixes[0].changes)
    assert session.problem is None


def test_the_point_is_typed():
    session = run("autodiff", UNREAD, expression="a*b*c", at="a=1/4; b = max(2, 3)")
    assert result(session)["at"] == {"a": 0.25, "b": 3, "c": 1}
    moment = session.moment()
    assert "No value is given for c" in session.algorithm.notes(moment.state, moment.job)[0]
    for at, cause in ("2, 5", "after its name"), ("a=1, a=2", "two values"), ("a=b", "not a num"):
        with pytest.raises(InputError, match=cause):
            session.change({"at": at})


def test_the_codes_values_and_the_question_at_a_fork():
    tape = graph_for(run("autodiff", UNREAD).settings).tape
    both = lambda: textbook.backward(tape, textbook.forward(tape, {"x1": 2, "x2": 5}))  # noqa: E731
    seen = traced(textbook, both)
    names = [check_variables(run("autodiff", UNREAD, step), seen) for step in range(1, 12)]
    assert len(set().union(*names)) == 5
    question = next_question(run("autodiff", UNREAD, 10))
    assert question.answer(5.5).right and not question.answer(0.5).right


def test_an_overlong_formula_is_refused_in_one_line():
    with pytest.raises(InputError, match=r"^expression cannot be x \+ .* at most 500"):
        run("autodiff", load_data("xor"), expression="x\n+\n" * 200)
