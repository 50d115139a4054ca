import numpy as np
import pytest
from sklearn import metrics as peer

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.evaluate.pages.curves import curve_marks, explain_average_precision
from chalkstep.engine.features.evaluate.pages.page import UNIT, Plot
from chalkstep.engine.scene.marks import Curve, Lines, Points
from chalkstep.engine.scoring.metrics import average_precision, precision_recall_curve
from chalkstep.engine.scoring.scores import scored
from tests.support import run


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_the_curve_and_its_average_agree_with_scikit_learn_with_ties(decimals):
    rng = np.random.default_rng(decimals)
    positive = rng.random(300) < 0.15
    scores = (rng.normal(size=300) + positive).round(decimals)
    curve, least = precision_recall_curve(positive, scores)
    precision, recall, thresholds = peer.precision_recall_curve(positive, scores)
    np.testing.assert_allclose(curve[::-1], np.column_stack([recall, precision]))
    np.testing.assert_array_equal(least[:0:-1], thresholds)
    assert average_precision(curve) == pytest.approx(peer.average_precision_score(positive, scores))


def training_score(data, **settings):
    session = run("k-nn", load_data(data), k=25, **settings)
    moment = session.moment()
    return scored(session.algorithm, moment.state, moment.job, moment.job.data)


def test_the_picture_has_the_average_as_its_area_and_the_threshold_as_its_dot():
    score = training_score("breast-cancer", threshold=0.3)
    truth, (marks, _) = score.rows.labels, curve_marks(score, Plot(UNIT, UNIT), "precision")
    (curve,), (level,), (dot,) = (
        [m for m in marks if type(m) is t] for t in (Curve, Lines, Points)
    )
    average = peer.average_precision_score(truth, score.outputs[:, 1])
    assert np.trapezoid(curve.xy[:, 1], curve.xy[:, 0]) == pytest.approx(average)
    assert level.xy[0, :, 1] == pytest.approx(truth.mean())
    said = score.outputs[:, 1] >= 0.3
    assert dot.xy[0] == pytest.approx(
        [peer.recall_score(truth, said), peer.precision_score(truth, said)]
    )
    line = explain_average_precision(score, "training").lines[0]
    assert line.value == pytest.approx(average) == line.expression.value()


def test_many_classes_are_averaged():
    score = training_score("iris")
    line = explain_average_precision(score, "training").lines[0]
    average = peer.average_precision_score(score.rows.labels, score.outputs)
    assert line.value == pytest.approx(average) == line.expression.value()
