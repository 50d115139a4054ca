import math

import numpy as np
import pytest
import torch

from chalkstep.engine.algorithms.attention.panels.canvas import square_for
from chalkstep.engine.algorithms.attention.settings import VECTORS
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from tests.support import result, run

DATA = load_data("xor")  # not read


@pytest.mark.parametrize("causal", [True, False])
@pytest.mark.parametrize("scale", [True, False])
def test_it_agrees_with_torch(causal, scale):
    vectors = np.random.default_rng(0).uniform(-3, 3, (3, 6, 2))
    given = dict(zip(VECTORS.values(), vectors.tolist(), strict=True))
    found = result(
        run("attention", DATA, sentence="a b c d e f", causal=causal, scale=scale, **given)
    )
    attend = torch.nn.functional.scaled_dot_product_attention
    queries, keys, values = torch.tensor(vectors)
    for name, mixed in (("outputs", values), ("weights", torch.eye(6).double())):
        expected = attend(queries, keys, mixed, is_causal=causal, scale=None if scale else 1.0)
        np.testing.assert_allclose(found[name], expected.numpy(), atol=1e-12)


def test_a_drag_keeps_the_place_and_changes_the_answer():
    session = run("attention", DATA, 2)
    view = View(600, 500)
    session.frame({"canvas": view})
    session.drag(Focus("queries", (1,)), square_for("queries", view).pixels(np.array([1.0, -2.0])))
    assert session.settings.query_vectors[1] == (1.0, -2.0) and session.timeline.steps == 2
    assert result(session)["scores"][1][0] == pytest.approx((1 * -1.5 - 2 * 0.5) / math.sqrt(2))


@pytest.mark.parametrize("sentence", ["", "a b c d e f g"])
def test_a_sentence_that_does_not_fit_is_explained(sentence):
    with pytest.raises(InputError, match="The sentence has"):
        run("attention", DATA, sentence=sentence)
