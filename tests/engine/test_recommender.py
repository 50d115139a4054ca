"""The recommender against books, scikit-learn, SciPy and its own textbook."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.neighbors import KNeighborsRegressor

import chalkstep
from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.algorithms.recommender import textbook
from chalkstep.engine.algorithms.recommender.neighbours import neighbourhood_of
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.cell_editing import set_cells
from chalkstep.engine.features.evaluate.folds import cross_validate
from chalkstep.engine.features.export.scripts import script_for
from chalkstep.engine.scene.marks import Focus, Labels
from chalkstep.engine.session.query import Query
from chalkstep.engine.session.session import Session
from tests.engine.walking import check_pages, checked_frame, walk
from tests.support import dataset, result, run

NAME = "recommender"
JANNACH = "user,I1,I2,I3,I4,I5\nA,5,3,4,4,?\nB,3,1,2,3,3\nC,4,3,4,3,5\nD,3,3,1,5,4\nE,1,5,5,2,1\n"
ZAFARANI = [[3, 0, 3, 3], [5, 4, 0, 2], [1, 2, 4, 2], [3, np.nan, 1, 0], [2, 2, 0, 1]]
ROWS = [line.split(",") for line in JANNACH.split()[1:]]
LISTED = [(r[0], f"I{i}", r[i]) for r in ROWS for i in range(1, 6) if r[i] != "?"]
METHODS = ["users", "items", "factors"]


@pytest.fixture
def table(tmp_path):
    def read(text):
        (path := tmp_path / "ratings.csv").write_text(text)
        return load_data(path)

    return read


def listed(header, rows=LISTED):
    return "\n".join([header, *map(",".join, rows)])


def random_grid(users=25, items=14, seed=0):
    rng = np.random.default_rng(seed)
    tastes = 3 + rng.normal(size=(users, 2)) @ rng.normal(size=(2, items))
    return np.where(rng.random(tastes.shape) < 0.4, np.nan, tastes.round().clip(1, 5))


def held_out(data, split=(80, 20, 0)):
    return replace(data, preparation=data.preparation.changed({"split": split}))


def worked(session):
    lines = checked_frame(session).explanation.lines
    return [line.value for line in lines if isinstance(line, Worked)]


def test_jannachs_example(table):
    session = Session(NAME, table(JANNACH), {"neighbours": 2})
    assert result(session)["ratings"][0] == [5, 3, 4, 4, None]
    session.timeline.next_phase()
    assert worked(session) == pytest.approx([0.853, 0.707, 0, -0.792], abs=5e-4)
    session.timeline.next_phase()
    session.timeline.next_phase()
    assert worked(session) == pytest.approx([4, 4.87], abs=5e-3)
    assert result(session)["ratings"][0] == pytest.approx([5, 3, 4, 4, 4.87], abs=5e-3)


def test_zafaranis_example():
    book = algorithm_named(NAME).settings.presets["Zafarani, Abbasi and Liu"]
    session = run(NAME, dataset(ZAFARANI), neighbours=2, **book)
    assert result(session)["ratings"][3][1] == pytest.approx(2.33, abs=0.01)


@pytest.mark.parametrize("header", ["user,item,rating", "who,what,how much", "b,a,Stars"])
def test_a_list_of_ratings_is_the_same_grid(table, header):
    assert result(run(NAME, table(listed(header)))) == result(run(NAME, table(JANNACH)))


def test_ids_are_names_with_or_without_headings(table):
    grid = random_grid(30, 20)
    rows = [(f"{u + 1}", f"{i + 7}", f"{r:g}", "881250949") for (u, i), r in np.ndenumerate(grid)]
    rows = [row for row in rows if row[2] != "nan"]
    expected = np.array(result(run(NAME, dataset(grid)))["ratings"])
    for header in ("userId,movieId,rating,timestamp", ""):
        found = result(run(NAME, table(listed(header, rows).strip())))
        assert found["items"][0] == "7" and found["ratings"] == pytest.approx(expected)


def test_among_many_users_chance_agreement_on_a_few_ratings_does_not_count():
    grid = random_grid(300, 150)
    grid[np.random.default_rng(1).random(grid.shape) < 0.7] = np.nan
    usual, lax = (
        chalkstep.run(NAME, grid, split=(80, 20, 0), **own).metrics["validation"]["rmse"]
        for own in ({}, {"overlap": 2})
    )
    assert usual < lax


def test_a_pair_rated_twice_is_refused(table):
    session = Session(NAME, table(listed("user,item,rating", [*LISTED, ("B", "I2", "4")])))
    assert "“B” has rated “I2” more than once" in str(session.problem)


def test_it_is_put_first_only_for_ratings(table):
    worth = algorithm_named(NAME).worth_trying
    assert worth(table(JANNACH)) and worth(table(listed("user,item,rating")))
    assert not any(worth(load_data(name)) for name in ("iris", "house-prices", "play-tennis"))


def test_similarities_are_scipys_and_the_mean_is_scikit_learns():
    grid = np.random.default_rng(3).uniform(1, 5, (30, 9))
    grid[:4, -1] = np.nan
    sims = neighbourhood_of(Session(NAME, dataset(grid)).moment().job).similarities(0)
    assert sims[1:] == pytest.approx([pearsonr(grid[0, :-1], r[:-1])[0] for r in grid[1:]])
    peer = KNeighborsRegressor(5, weights=lambda d: 1 - d, metric="cosine")
    peer.fit(grid[4:, :-1], grid[4:, -1])
    ours = result(run(NAME, dataset(grid), similarity="cosine", centred=False))["ratings"]
    assert np.array(ours)[:4, -1] == pytest.approx(peer.predict(grid[:4, :-1]))


@pytest.mark.parametrize("method", ["users", "items"])
@pytest.mark.parametrize("measure", ["pearson", "cosine", "adjusted"])
def test_every_gap_is_the_textbooks(method, measure):
    grid = random_grid(80)
    grid[3], grid[:, 2] = np.nan, np.nan
    session = run(NAME, dataset(grid), method=method, similarity=measure, neighbours=3, overlap=2)
    ours = np.array(result(session)["ratings"])
    grid, ours = (grid.T, ours.T) if method == "items" else (grid, ours)
    mean = textbook.means(grid)
    for a in range(len(grid))[:14]:
        sim = textbook.similarities(grid, a, measure, 2)
        for i in np.flatnonzero(np.isnan(grid[a])):
            assert ours[a, i] == pytest.approx(textbook.fill(grid, mean, a, i, sim, 3, True))


@pytest.mark.parametrize("method", METHODS)
def test_held_out_ratings_have_no_say_and_are_predicted_better_than_by_the_mean(method):
    data = held_out(dataset(random_grid(60, 30)))
    session = run(NAME, data, method=method)
    held = session.moment().job.data.validation
    cells = held.x.astype(int)
    for user, item in cells[:20].tolist():
        data = set_cells(data, user, item, [["1"]])
    assert result(run(NAME, data, method=method)) == result(session)
    folds = cross_validate(session.algorithm, session.dataset, session.settings, 0, 100)
    assert all(fold.validation.metrics["r2"] > 0.4 for fold in folds)


def test_covered_test_ratings_are_nowhere_in_the_grid():
    grid = np.arange(10.0, 40).reshape(5, 6) + 0.5
    session = run(NAME, held_out(dataset(grid), (60, 20, 20)))
    marks = checked_frame(session).scenes["canvas"].marks
    texts = [
        text for mark in marks if isinstance(mark, Labels) and not mark.bold for text in mark.texts
    ]
    secret = session.moment().job.data.test.y[:, 0]
    assert texts.count("test") == len(secret) and not any(
        f"{v:g}" in "".join(texts) for v in secret
    )


@pytest.mark.parametrize("form", ["grid", "list"])
@pytest.mark.parametrize("method", METHODS)
def test_a_rating_is_typed_emptied_and_rewound(table, form, method):
    data = table(JANNACH if form == "grid" else listed("user,item,rating"))
    session = run(NAME, data, 1, method=method)
    before = result(session)
    for cell, value in (((0, 4), 2.0), ((1, 0), np.nan), ((2, 2), 1.5)):
        session.follow(session.algorithm.rewritten(session.dataset, Focus("cell", cell), value))
        session.focus = Focus("cell", cell)
        for _ in walk(session, 1):
            checked_frame(session)
            check_pages(session)
    ratings = result(session)["ratings"]
    assert (ratings[0][4], ratings[2][2]) == (2, 1.5) and ratings[1][0] != 3
    session.timeline.go(0, session.timeline.segments[0].tick_of(1))
    assert result(session) == before


def test_the_query_is_a_user_and_an_item(table):
    session = Session(NAME, table(JANNACH), {"neighbours": 2})
    session.query, session.focus = Query((("user", "A"), ("item", "I5"))), Focus("query")
    assert session.frame({}).answer.verdict == "4.872" and worked(session)[-1] == pytest.approx(
        4.872, 1e-4
    )


@pytest.mark.parametrize("method", METHODS)
def test_its_script_agrees(method, tmp_path):
    session = Session(NAME, held_out(load_data("film-ratings")), {"method": method}, seed=2)
    session.timeline.forward(50)
    session.change({"l2": 0.2})
    session.timeline.forward(70)
    (path := tmp_path / "script.py").write_text(script_for(session), encoding="utf-8")
    printed = []
    runpy.run_path(str(path), {"print": lambda *shown, sep="": printed.append(shown)})
    assert len(printed) == 3
    for _, own, _, ours in printed:
        assert own == pytest.approx(ours)


@pytest.mark.parametrize("method", METHODS)
def test_it_reopens_with_the_same_numbers(method, tmp_path):
    columns = {f"film {i}": column for i, column in enumerate(random_grid().T)}
    first = chalkstep.run(NAME, columns, method=method, steps=7, split=(80, 20, 0))
    first.save(tmp_path / "kept.chalk")
    again = chalkstep.load(tmp_path / "kept.chalk")
    assert (again.result, again.metrics) == (first.result, first.metrics)
    assert again.step(2).result == first.step(2).result


def test_a_rate_that_overflows_is_mended():
    session = run(NAME, dataset(random_grid() * 40), method="factors")
    notice = checked_frame(session).notice
    assert session.timeline.status == "diverged"
    mended = run(NAME, session.dataset, method="factors", **notice.fixes[0].changes)
    assert mended.timeline.status == "finished"


@pytest.mark.parametrize("method", METHODS)
def test_zeros_in_a_full_grid_can_be_read_as_gaps(table, method):
    wanted = result(run(NAME, table(JANNACH), method=method))
    zeros = table(JANNACH.replace("?", "0"))
    (fix,) = run(NAME, zeros, method=method).frame({}).notice.fixes
    session = run(NAME, zeros, method=method, **fix.changes)
    assert result(session) == wanted
    checked_frame(session)
