import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.contract.canvas import QUERY
from chalkstep.engine.data.catalogue import dataset_of, load_data
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.predict.querying import row_verdicts
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels, Points
from chalkstep.engine.session.query import Query, asked_columns, typical_entry
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback


def finished(name, dataset):
    session, playback = Session(name, dataset), Playback(0)
    playback.finish(session.running)
    while playback.moving:
        playback.advance(session.running, 0.1)
    return session


def answer(session, **entries):
    session.query, session.focus = Query(tuple(entries.items())), QUERY
    frame = session.frame({"canvas": View()})
    return frame, frame.answer


def test_a_typed_input_with_a_category_agrees_with_scikit_learn():
    text = "size,town,price\n50,a,151.5\n80,a,208\n65,b,260\n120,b,372\n95,a,243\n"
    session = finished("linear-regression", dataset_of(read_table(text), "flats"))
    x = [[50, 0], [80, 0], [65, 1], [120, 1], [95, 0]]
    model = LinearRegression().fit(x, [151.5, 208, 260, 372, 243])
    _, said = answer(session, size="200/2", town="b")
    rows = row_verdicts(session, range(3, 50))
    assert float(said.verdict) == pytest.approx(model.predict([[100, 1]])[0], rel=0.01)
    assert list(rows) == [4, 5]
    assert np.array([*rows.values()], float) == pytest.approx(model.predict(x[3:]), rel=0.01)
    _, said = answer(session, town="c")
    assert said.verdict and said.note == "“c” in “town” never came up in training."


def test_a_threshold_moves_the_verdict_and_not_the_chances():
    session = finished("logistic-regression", load_data("moons"))
    query = {session.dataset.table.names[1]: "0.6"}
    _, even = answer(session, **query)
    session.change({"threshold": 0.02})
    _, eager = answer(session, **query)
    assert (even.verdict, eager.verdict) == ("A", "B")
    assert eager.chances == even.chances


def test_a_cluster_has_the_number_of_its_centroid():
    session = finished("k-means", load_data("blobs"))
    centroid = session.running.stop.state.centroids[1]
    entries = map(str, session.moment().job.data.scale.undo(centroid))
    frame, said = answer(session, **dict(zip(session.dataset.table.names, entries, strict=False)))
    names = next(mark for mark in frame.scenes["canvas"].marks if isinstance(mark, Labels))
    assert (names.texts[1], said.verdict) == ("μ₂", "cluster 2")


@pytest.mark.parametrize("name", MODULES)
def test_every_algorithm_answers_or_says_why_not(name):
    dataset = load_data(algorithm_named(name).example)
    session = Session(name, dataset)
    job = session.moment().job
    query = Query.typical(job.dataset, asked_columns(job.dataset, job.data.task))
    frame, said = answer(session, **dict(query.entries))
    if not session.algorithm.reads:
        assert said is None
    elif said.verdict:
        rows = (
            0 if job.dataset.made_from else min(5, len(dataset.table))
        )  # a user has no one answer
        if frame.phases[frame.phase] == "draw":  # not all the centroids are there yet
            rows = 0
        assert len(row_verdicts(session, range(5))) == rows
        stars = [m for m in frame.scenes["canvas"].marks if m.pick == QUERY.kind]
        assert len(stars) == session.algorithm.has_points(dataset)
        assert frame.explanation.sentence
    else:
        assert frame.explanation.sentence == said.note != ""


def test_the_canvas_makes_room_for_a_query_beyond_the_points():
    session = finished("linear-regression", dataset_of(read_table("x,y\n1,3\n2,5\n4,9\n"), "line"))
    canvas = answer(session, x="10")[0].scenes["canvas"]
    (star,) = (m for m in canvas.marks if isinstance(m, Points) and m.pick == QUERY.kind)
    assert star.xy[0] == pytest.approx([10, 21], rel=0.01)
    assert canvas.bounds.right > 10 and canvas.bounds.top > 21


def test_a_bad_entry_is_explained_and_has_no_star():
    frame, said = answer(Session("k-nn", load_data("moons")), **{"x₁": "ten"})
    assert not said.verdict and "“ten” is not a number" in frame.explanation.sentence
    assert not [mark for mark in frame.scenes["canvas"].marks if mark.pick == QUERY.kind]


@pytest.mark.parametrize(
    ("values", "entry"),
    [
        ([121.47, 121.56, 121.572], "121.534"),
        ([39343, 122391], "81000"),
        ([0.25, 0.25], "0.25"),
        ([-4.001, 4], "0"),
    ],
)
def test_a_typical_entry_is_rounded_to_suit_the_range(values, entry):
    assert typical_entry(Column("x", "number", np.array(values, dtype=float))) == entry
