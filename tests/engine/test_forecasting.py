"""Lags, splits in time order, and forecasts."""

import calendar
import runpy
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import TimeSeriesSplit

import chalkstep
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.cell_editing import rename_column, set_cells
from chalkstep.engine.data.dates import date_text
from chalkstep.engine.data.series import clock_of
from chalkstep.engine.features.choose.contest import suited
from chalkstep.engine.features.evaluate.folds import fold_of
from chalkstep.engine.features.export.scripts import script_for
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scoring.forecast import forecast_report
from chalkstep.engine.session.query import Query
from chalkstep.engine.session.session import Session
from tests.engine.checks import check_scene
from tests.engine.test_preparing import page_of
from tests.engine.walking import check_pages, checked_frame

COUNT = 61
DAYS = np.datetime64("2020-01-01") + np.arange(COUNT)
VALUES = np.round(50 + np.cumsum(np.random.default_rng(0).normal(0.3, 2, COUNT)), 2)
SHUFFLED = np.random.default_rng(1).permutation(COUNT)
EXACT = {"solver": "exact"}


@pytest.fixture
def file(tmp_path):
    """Its rows are out of order."""
    path = tmp_path / "series.csv"
    path.write_text("day,price\n" + "".join(f"{DAYS[i]},{VALUES[i]}\n" for i in SHUFFLED))
    return path


def prepared(source, **changes):
    data = load_data(source)
    return replace(data, preparation=data.preparation.changed(changes))


def written(tmp_path, text, **changes):
    (path := tmp_path / "own.csv").write_text(text)
    return prepared(path, **changes)


def linear(data):
    return Session("linear-regression", data, EXACT)


def page(session):
    scene = session.frame({"forecast": View()}).scenes["forecast"]
    check_scene(scene)
    return scene


def notes(session):
    return {note.text: note for note in session.frame({}).data_notes}


def test_it_is_a_least_squares_autoregression(file):
    lags, learnt = 3, 46
    design = np.column_stack([np.ones(COUNT - lags), VALUES[2:-1], VALUES[1:-2], VALUES[:-3]])
    weights = np.linalg.lstsq(design[:learnt], VALUES[lags:][:learnt])[0]
    series = list(VALUES)
    for _ in range(5):
        series.append(weights @ [1, *series[:-4:-1]])

    run = chalkstep.run(
        "linear-regression", file, split=(80, 20, 0), prepare={"lags": 3, "ahead": 5}, **EXACT
    )
    assert run.result["weights"] == pytest.approx(weights)
    errors = (design @ weights - VALUES[lags:])[learnt:]
    assert run.metrics["validation"]["mse"] == pytest.approx(np.mean(errors**2))
    assert run.forecast["values"] == pytest.approx(series[COUNT:])
    assert run.forecast["times"] == [str(DAYS[-1] + step) for step in range(1, 6)]
    naive = np.diff(VALUES)[-len(errors) :]
    assert run.forecast["naive"]["validation"]["mse"] == pytest.approx(np.mean(naive**2))


@pytest.mark.parametrize("folds", [2, 5, 7])
@pytest.mark.parametrize("changes", [{"lags": 4}, {"split_by": "time"}])
def test_folds_are_scikit_learns(file, folds, changes):
    data, first = prepared(file, folds=folds, **changes), changes.get("lags", 0)
    for fold, parts in enumerate(TimeSeriesSplit(folds).split(VALUES[first:])):
        own = linear(fold_of(data, fold)).moment().job.data
        for ours, theirs in zip((own, own.validation), parts, strict=True):
            assert sorted(SHUFFLED[ours.rows]) == (theirs + first).tolist()


def test_a_date_and_a_value_are_offered_lags_and_a_shuffle_is_called_cheating(file):
    data = load_data(file)
    offer = next(note for text, note in notes(linear(data)).items() if "a series" in text).fixes[0]
    assert not any(
        note.trouble for note in notes(linear(prepared(file, **offer.preparation))).values()
    )
    shuffled = prepared(file, **offer.preparation, split_by="shuffling")
    warning = next(note for note in notes(linear(shuffled)).values() if note.trouble)
    assert "cheats" in warning.text and warning.fixes[0].preparation == {"split_by": "time"}
    for other in ("line", "house-prices", "anscombe-1"):
        assert not any("series" in text for text in notes(linear(load_data(other))))


def test_a_lone_column_is_offered_lags(tmp_path):
    text = "level\n" + "\n".join(map(str, VALUES))
    offer = linear(written(tmp_path, text)).problem.fixes[0]
    assert page(linear(written(tmp_path, text, **offer.preparation))).axes[0].title == "row"


def test_a_gap_is_never_filled_in_as_a_lag(tmp_path):
    text = "t,y\n1,1.5\n2,2\n3,\n4,4\n5,5\n6,7\n,9\n"
    data = linear(written(tmp_path, text, lags=1)).moment().job.data
    assert np.hstack([data.scale.undo(data.x), data.y]).tolist() == [[1.5, 2], [4, 5], [5, 7]]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"lags": 1, "time": "year"}, "“year” has 2001 more than once"),
        ({"lags": 1, "time": "y"}, "is the target"),
        ({"lags": 1, "time": "shop"}, "neither dates nor numbers"),
        ({"lags": 1, "time": "when"}, "no column “when”"),
        ({"lags": 4}, "No row has 4 values"),
    ],
)
def test_what_is_no_series_gets_a_sentence_and_a_way_out(tmp_path, changes, said):
    text = "year,shop,y\n2001,a,1.5\n2001,b,2\n2002,a,4\n2002,b,3\n"
    session = linear(written(tmp_path, text, **changes))
    assert said in session.frame({"canvas": View()}).notice.text
    assert linear(written(tmp_path, text, **changes | session.problem.fixes[0].preparation)).running


@pytest.mark.parametrize(
    ("dates", "following"),
    [
        ("2023-10-31 2023-11-30 2023-12-31", "2024-01-31 2024-02-29"),
        ("2023-01-01 2023-04-01 2023-07-01", "2023-10-01 2024-01-01"),
        ("2023-01-02 2023-01-09 2023-01-16", "2023-01-23 2023-01-30"),
    ],
)
def test_times_go_on_by_the_calendar(tmp_path, dates, following):
    clock = clock_of(written(tmp_path, "day,y\n" + "".join(f"{d},1.5\n" for d in dates.split())))
    assert list(map(date_text, clock.after(2, 2))) == following.split() and not clock.uneven


def test_covered_test_rows_are_not_drawn_or_scored(file):
    session = linear(prepared(file, lags=2, split=(60, 20, 20)))
    covered, tested = page(session), len(session.moment().job.data.test)
    assert "validation" in covered.rows and len(covered.marks[0].xy) == COUNT - tested
    session.uncover()
    assert "test" in page(session).rows and len(page(session).marks[0].xy) == COUNT


def test_an_edit_reaches_the_lags_and_survives_a_file(file, tmp_path):
    run = chalkstep.run("linear-regression", file, prepare={"lags": 2, "time": "day"}, steps=3)
    session = run._session
    session.follow(set_cells(session.dataset, int(SHUFFLED.argmin()), 1, [["40"]]))
    data = session.moment().job.data
    assert data.scale.undo(data.x)[:, 1].min() == pytest.approx(40)
    run.step(2).save(tmp_path / "kept.chalk")
    again = chalkstep.load(tmp_path / "kept.chalk")
    assert again.forecast == run.forecast and again._session.dataset.table.names == ("day", "price")
    assert again.seek(1).result == run.seek(1).result
    assert rename_column(session.dataset, 0, "when").preparation.time == "when"


@pytest.mark.parametrize("name", [one.name for one in suited(load_data("seasons"))])
def test_every_regression_model_forecasts_and_its_script_agrees(name, file, tmp_path):
    trend = {"derived": "trend=day/10000", "logs": "price(t-2)"}
    for data in (prepared("seasons", lags=3), prepared(file, lags=2, split=(80, 20, 0), **trend)):
        session = Session(name, data)
        session.timeline.forward(
            np.inf, step=3 if name in ("network", "linear-regression") else 200
        )
        session.query = Query((("sales(t-1)", "250"), ("price(t-1)", "60")))
        assert checked_frame(session).answer.verdict
        check_pages(session)
        moment = session.moment()
        ahead = forecast_report(session.algorithm, moment.state, moment.job)["values"]
        assert page(session).marks[-1].xy[1:, 1] == pytest.approx(ahead) and len(ahead) == 12
        (path := tmp_path / "script.py").write_text(script_for(session), encoding="utf-8")
        printed = {}
        runpy.run_path(str(path), {"print": lambda *s, p=printed, sep="": p.update({s[0]: s[1:]})})
        assert printed["forecast:"][0] == pytest.approx(ahead, rel=1e-5)


def monthly(tmp_path, rows, month=str, **changes):
    lines = [f"{2020 + n // 12},{month(n % 12 + 1)},{VALUES[n]}\n" for n in rows]
    return written(tmp_path, "".join(["Year,Month,price\n", *lines]), lags=2, **changes)


@pytest.mark.parametrize("month", [str, lambda number: calendar.month_abbr[number]])
@pytest.mark.parametrize(
    "rows", [range(COUNT)[::-1], SHUFFLED, sorted(range(COUNT), key=lambda n: (n // 12, -n))]
)
def test_years_beside_months_give_one_forecast_in_any_order(tmp_path, rows, month):
    def ahead(session):
        session.timeline.forward(np.inf, step=3)
        moment = session.moment()
        return forecast_report(session.algorithm, moment.state, moment.job)["values"]

    wanted = ahead(linear(monthly(tmp_path, range(COUNT), month, split=(80, 20, 0))))
    session = linear(monthly(tmp_path, rows, month, split=(80, 20, 0)))
    assert ahead(session) == pytest.approx(wanted)
    assert "in order of “Year” and “Month”" in str(notes(session))
    assert page(session).marks[-1].xy[1:, 1] == pytest.approx(wanted)
    (path := tmp_path / "script.py").write_text(script_for(session), encoding="utf-8")
    assert np.ravel(runpy.run_path(str(path))["ahead"]) == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize(("way", "first"), [(1, 0), (-1, 0), (1, 3)])  # the last begins in April
def test_a_year_and_a_month_are_the_time_and_no_features(tmp_path, way, first):
    names = np.roll(calendar.month_name[1:], -first)
    data = monthly(tmp_path, range(COUNT)[::way], lambda number: names[number - 1])
    assert linear(data).moment().job.data.names == ("price(t-1)", "price(t-2)")
    assert "no change" not in str(notes(linear(data)))
    plain = replace(data, preparation=data.preparation.changed({"lags": 0}))
    assert "looks like a series" in str(notes(linear(plain)))


@pytest.mark.parametrize(
    ("rows", "month", "changes", "warned"),
    [
        (range(30), lambda number: (number + 2) % 12 + 1, {}, False),  # a financial year
        (range(30)[::-1], lambda number: "abcdefghijkl"[number - 1] * 3, {}, True),
        (range(30)[::-1], lambda number: number // 2, {}, True),
        (range(30)[::-1], str, {"periods": False}, True),  # as in an older file
    ],
)
def test_rows_that_cannot_be_sorted_keep_their_order(tmp_path, rows, month, changes, warned):
    data = monthly(tmp_path, rows, month, **changes)
    assert clock_of(data).order.tolist() == list(range(30))
    assert ("go backwards" in str(notes(linear(data)))) == warned


def test_the_notes_name_a_feature_whose_future_is_unknown():
    table = {"t": range(COUNT), "adverts": SHUFFLED, "sales": VALUES}
    found = chalkstep.run("linear-regression", table, "sales", prepare={"lags": 2}, **EXACT)
    assert "Past the end, the forecast assumes no change in “adverts”." in found.notes


@pytest.mark.parametrize("time", ["", "(rows)"])
def test_the_year_and_month_can_be_chosen_again(tmp_path, time):
    rule = page_of(linear(monthly(tmp_path, range(COUNT)[::-1], time=time)), "Lags").rule
    assert rule.choices["Year and Month"] == {"time": ""}
    assert rule.chosen == ("the rows as they stand" if time else "Year and Month")
