"""How long Tune trains when it is not told."""

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.features.tune.board import Saved
from chalkstep.engine.features.tune.plan import Plan


def reopened(plan):
    return Saved.model_validate({"algorithm": "cnn", "plan": plan, "results": {}}).plan


def test_a_short_run_gets_all_its_steps_and_a_long_one_a_tenth():
    plan = reopened(Plan().model_dump(mode="json"))
    assert [plan.steps_for(algorithm_named(name)) for name in ("cnn", "network")] == [12, 200]


def test_an_older_plan_keeps_the_steps_that_its_results_had():
    plan = reopened(Plan().model_dump(mode="json", exclude={"fewest_steps"}))
    assert [plan.steps_for(algorithm_named(name)) for name in ("cnn", "network")] == [1, 200]
