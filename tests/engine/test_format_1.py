"""Files of format 1 open with the numbers that they were saved with, whatever defaults change."""

import json

import pytest

from chalkstep.engine.algorithms import MODULES
from chalkstep.engine.saving.opening import BEGUN_AGAIN, DIFFERS
from main import main
from tests.engine.format_1 import NAMES, copy_of, recorded

# Another processor rounds otherwise, which these magnify: by single precision, or by chaos.
ROUGH = {"cnn", "autoencoder", "transformer", "t-sne"}


@pytest.fixture
def report(capsys, monkeypatch):

    def of(*words):
        status, printed = main(["run", *map(str, words), "--json"]), capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return of


def assert_same(now, then, tolerance, way="report"):
    """Entries that were added since do not count."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, way
            assert_same(now[key], value, tolerance, f"{way}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), way
        for index, (ours, theirs) in enumerate(zip(now, then, strict=True)):
            assert_same(ours, theirs, tolerance, f"{way}[{index}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=tolerance, abs=tolerance / 10), way
    else:
        assert now == then, way


def check(report, path, then, tmp_path):
    tolerance, predict = 1e-3 if then["opened"]["algorithm"] in ROUGH else 1e-7, []
    if then["rows"]:
        (tmp_path / "rows.csv").write_text(then["rows"], encoding="utf-8")
        predict = ["--predict", tmp_path / "rows.csv"]
    if patience := then.get("window", {}).get("patience"):  # the Evaluate tab's is now the setting
        then["opened"]["settings"]["patience"] = patience
    opened = report(path, "--steps", 0, *predict)
    assert not {DIFFERS, BEGUN_AGAIN} & set(opened["notes"])
    assert_same(opened, then["opened"], tolerance)
    assert_same(report(path, "--steps", then["more"], *predict), then["later"], tolerance)


def test_there_is_a_file_for_each_algorithm_of_the_time():
    algorithms = {recorded(name)["opened"]["algorithm"] for name in NAMES}
    assert len(algorithms) == 19 and algorithms <= set(MODULES)


@pytest.mark.parametrize("cached", [True, False], ids=["cached", "replayed"])
@pytest.mark.parametrize("name", NAMES)
def test_it_opens_and_goes_on_with_the_same_numbers(name, cached, report, tmp_path):
    then = recorded(name)
    if name == "t-sne-tied" and not cached:
        # Which of equally near neighbours that release took depended on the processor.
        assert report(copy_of(name, tmp_path, cached), "--steps", 0)["steps"] == 6
    else:
        check(report, copy_of(name, tmp_path, cached), then, tmp_path)


@pytest.mark.parametrize("name", NAMES)
def test_saving_it_again_changes_no_number(name, report, tmp_path):
    again = tmp_path / "again.chalk"
    report(copy_of(name, tmp_path), "--steps", 0, "--save", again)
    check(report, again, recorded(name), tmp_path)
