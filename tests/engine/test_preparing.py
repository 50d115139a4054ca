from dataclasses import replace

import numpy as np
import pytest

from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import dataset_of, load_data
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.features.prepare.steps import STEPS, Previewer
from chalkstep.engine.features.prepare.study import StepRequest
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.session import Session
from tests.support import dataset

ROOM = View(510, 210)
GAPPY = [[1, np.nan, 5], [2, np.nan, 5], [np.nan, np.nan, 5], [4, np.nan, 5], [90, np.nan, 5]]
SETS = {name: load_data(name) for name in ("house-prices", "spam", "moons")} | {
    "awkward": dataset(GAPPY, ["a", "b", "a", None, "a"]),
    "one row": dataset([[1, 2]], [3.5]),
}
OPTIONS = [
    {},
    {"outliers": "iqr", "missing": "mode", "codes": "ordinal", "balance": "oversample", "best": 1},
    {"outliers": "z-score", "missing": "drop", "balance": "undersample", "split": (60, 20, 20)},
    {"balance": "oversample", "leak": True, "fold": 0, "folds": 2, "words": 1},
]


def page_of(session, step, column=None):
    return Previewer().preview(session, StepRequest(step, column, ROOM, ROOM)).page


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", SETS)
def test_every_page_is_finite_and_its_arithmetic_holds(name, options):
    data = replace(SETS[name], preparation=Preparation(**options))
    check_pages(Session("network", data, {"scaling": "min-max" if "best" in options else "auto"}))


@pytest.mark.parametrize("algorithm", ["network", "k-means"])
@pytest.mark.parametrize("binning", ["equal-count", "equal-width"])
@pytest.mark.parametrize("codes", ["one-hot", "ordinal"])
def test_so_are_the_pages_of_a_table_with_rules_for_its_columns(algorithm, binning, codes):
    text = (
        "a,b,c,sex,y\n1,0,p,m,u\n1,0,p,m,u\n-2,4,,f,v\n9,,q,f,v\n30,2,q,m,u\n,7,p,f,v\n4,3,p,f,v\n"
    )
    rules = Preparation(
        derived="ratio = -a^2 / b; same = a * 0",
        logs="a, b:log1p",
        bins="b:3, same:2",
        fills="a:median, ratio:zero",
        duplicates="drop",
        binning=binning,
        codes=codes,
    )
    data = replace(dataset_of(read_table(text), "rules"), preparation=rules)
    session = Session(algorithm, data, {"scaling": "standard"})
    assert all(page_of(session, step).explanation.lines for step in list(STEPS)[1:4])
    check_pages(session)


def check_pages(session):
    for step in STEPS:
        for index, column in enumerate([None, *page_of(session, step).columns]):
            session.focus = Focus("point", (index,))
            page = page_of(session, step, column)
            assert page.explanation.sentence and column in (None, page.column)
            for line in page.explanation.lines:
                assert "undefined" not in str(line)
                if isinstance(line, Worked):
                    assert line.expression.value() == pytest.approx(line.value)
            for scene in (page.before, page.after, page.table):
                assert all(np.isfinite(getattr(mark, "xy", 0)).all() for mark in scene.marks)


def test_the_arithmetic_is_about_the_selected_point():
    session = Session("network", dataset([2, 4, 4, 4, 5, 5, 7, 9], list("aaaabbbb")))
    session.focus = Focus("point", (8,))
    lines = list(map(str, page_of(session, "Scaling").explanation.lines))
    assert lines[-1] == "x′ of row 8 = (9 − 5) / 2 = 2"
    assert session.moment().job.data.x[7, 0] == 2


@pytest.mark.parametrize(
    "step", ["Outliers", "Gaps", "Categories", "Words", "Scaling", "Resampling"]
)
def test_clean_data_offers_a_set_that_shows_the_step(step):
    page = page_of(Session("network", SETS["moons"]), step)
    assert "nothing to" in page.explanation.sentence or "no words" in page.explanation.sentence
    [offer] = page.offers
    there = page_of(Session("network", SETS[offer.data]), step)
    assert there.explanation.lines and not any(fix.data for fix in there.offers)
