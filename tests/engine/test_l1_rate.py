"""An L1 penalty at the automatic rate ends near scikit-learn's answer, however strong it is."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from tests.support import dataset, result, run

X = np.random.default_rng(0).normal(size=(120, 4))
Y = 50 + X @ [40, -10, 0, 0] + np.random.default_rng(1).normal(size=120)


@pytest.mark.parametrize("l1", [5.0, 40.0, 400.0])
def test_linear_regression_ends_near_the_lasso(l1):
    found = result(run("linear-regression", dataset(X, Y), l1=l1, scaling="none"))
    lasso = Lasso(alpha=l1 / 2).fit(X, Y)
    assert found["weights"] == pytest.approx([lasso.intercept_, *lasso.coef_], abs=1.0)


def test_a_strong_penalty_flattens_a_classifier_and_a_high_rate_is_named():
    data = dataset(X, np.where(Y > 50, "high", "low").tolist())
    session = run("logistic-regression", data, l1=1.0)
    assert np.abs(result(session)["weights"][1:]).max() < 0.05
    assert "flattens" in session.frame({}).notice.text
    hasty = run("logistic-regression", data, 50, l1=1.0, learning_rate=2.0)
    assert "hop about" in hasty.frame({}).notice.text
