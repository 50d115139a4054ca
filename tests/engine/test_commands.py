import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.api.values import as_typed
from chalkstep.engine.cli import output
from chalkstep.engine.data.catalogue import load_data
from main import main
from tests.support import quick_example, result, run

MAIN = str(Path(__file__).parents[2] / "main.py")
FILES = {
    "line.csv": "x,y\n2,3\n3,4\n4,5\n5,6\n6,7\n",
    "plane.txt": "4,2,8\n1,2,5\n0,5,10\n2,1,4\n",  # y = x₁ + 2x₂
    "rent.csv": "id,area,town,rent\n"  # rent = 10 × area, and 100 more in York
    + "".join(
        f"{i},{20 + 7 * i},{('Hull', 'York')[i % 2]},{200 + 70 * i + 100 * (i % 2)}\n"
        for i in range(1, 9)
    ),
    "play.csv": "sky,wind,play\nsun,low,yes\nsun,high,yes\nrain,low,no\nrain,high,no\n",
    "gaps.csv": "My results\n\nx,y\n1,2.5\n2,\n3,6.5\n4,8.5\n",
    "header.csv": "x,y\n",
}
ENDLESS = (MAIN, "run", "network", "--explain", "--steps", "1000000")
PLAIN = "--set scaling=none --set learning_rate"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture
def printed(capsys):
    def printed(command, *spaced):
        assert main([*command.split(), *spaced]) == 0
        return capsys.readouterr().out

    return printed


@pytest.fixture
def report(printed):
    def report(command, *spaced):
        return json.loads(printed(f"{command} --json", *spaced), parse_constant=pytest.fail)

    return report


def started(*words, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *words], env=os.environ | environment, **pipes)


def test_the_window_opens_bare_or_on_a_file(monkeypatch):
    opened = []
    window = SimpleNamespace(open_window=lambda path: opened.append(path) or 7)
    monkeypatch.setitem(sys.modules, "chalkstep.gui.app", window)
    monkeypatch.setattr("gc.disable", lambda: None)
    assert [main([]), main(["line.csv"])] == [7, 7] and opened == [None, Path("line.csv")]


def test_list_gives_defaults_that_run_accepts_and_explains_each(printed, report):
    listing, text = report("list"), " ".join(printed("list").split())
    assert list(listing["algorithms"]) == list(MODULES) and "perceptron" in listing["lessons"]
    assert {"iris", "xor", "moons"} <= set(listing["data"])
    for name, entry in listing["algorithms"].items():
        sets = [f"--set={k}={as_typed(v)}" for k, v in entry["settings"].items()]
        assert report(f"run {name} --steps 0", *sets)["settings"] == entry["settings"]
        assert all(ui.help in text for ui in algorithm_named(name).settings.declared().values())
    assert "\n  k=3  (whole number at least 1 and at most" in printed("list k-means")


def test_inspect(printed, report):
    table = report("inspect gaps.csv")
    assert (table["rows"], table["header"]) == (4, True)
    assert [(c["name"], c["kind"], c["missing"]) for c in table["columns"]] == [
        ("x", "number", 0),
        ("y", "number", 1),
    ]
    text = printed("inspect gaps.csv")
    assert "1 to 4, mean 2.5" in text and "Line 1: skipped" in text
    assert report("inspect plane.txt")["header"] is False
    assert "Hull, York" in printed("inspect rent.csv") and report("inspect xor")["rows"] == 4


@pytest.mark.parametrize("name", MODULES)
def test_a_run_matches_the_engine_with_or_without_explanations(name, printed, report):
    data = quick_example(algorithm_named(name))
    command = f"run {name} --data {data} --steps 2 --seed 4"
    plain, explained = report(command), report(f"{command} --explain")
    session = run(name, load_data(data), 2, seed=4)
    assert plain["result"] == result(session) and plain["steps"] == session.moment().state.step
    accounts = explained.pop("explanations")
    assert explained == plain and plain["predictions"] is None
    assert [accounts[0]["step"], accounts[-1]["step"]] == [0, plain["steps"]]
    assert accounts[-1]["phase"] == session.moment().name
    text = printed(f"{command} --explain")
    given = {line.strip() for account in accounts for line in account["lines"]}
    assert given <= set(map(str.strip, text.splitlines()))
    assert text.endswith(printed(command))


def test_the_course_s_descent(printed, report):
    command = f"run linear-regression --data line.csv {PLAIN}"
    assert report(f"{command}=0.01 --steps 0")["metrics"]["train"]["mse"] == 27
    one = report(f"{command}=0.01 --steps 1")
    assert one["status"] == "running" and one["result"]["weights"] == pytest.approx([0.1, 0.44])
    assert "[0.1, 0.44]" in printed(f"{command}=0.01 --steps 1")
    assert report(f"{command}=0.05")["status"] == "converged"
    wild = report(f"{command}=0.055")
    assert wild["status"] == "diverged" and wild["message"]
    assert "Try --set learning_rate=" in printed(f"{command}=0.055")
    assert report(f"{command}=0.055 --explain")["result"] == wild["result"]


def test_a_run_that_never_ends_stops_at_the_horizon_and_says_so(report):
    slow = report(f"run linear-regression {PLAIN}=1e-9")
    assert (slow["status"], slow["steps"]) == (
        "finished",
        algorithm_named(slow["algorithm"]).horizon,
    )
    assert "stopped at the limit" in slow["message"]


def test_the_course_s_perceptron(report):
    gate = report("run perceptron --data and --set learning_rate=0.5 --steps 99")
    assert (gate["status"], gate["result"]["weights"]) == ("converged", [-3, 2, 1])
    assert gate["metrics"]["train"]["confusion"] == [[3, 0], [0, 1]]
    assert report("run perceptron --data xor")["status"] == "cycling"


@pytest.mark.parametrize("positive", [1, 2])
def test_auc_ranks_by_the_model_whichever_class_it_scores(report, positive):
    moons = report(f"run perceptron --data moons --steps 3 --set positive={positive}")
    *x, y = (column.values for column in load_data("moons").table.columns)
    sums = np.array(moons["result"]["weights"][1:]) @ x
    assert moons["metrics"]["train"]["auc"] == pytest.approx(roc_auc_score(y == positive - 1, sums))


def test_a_tree_is_built_to_its_end_however_long(report):
    rows = np.random.default_rng(0).normal(size=(6000, 2))
    np.savetxt("many.txt", rows)
    tree = report("run hierarchical --data many.txt --set linkage=single")
    assert tree["steps"] == len(tree["result"]["merges"]) == len(rows) - 1 and not tree["metrics"]


@pytest.mark.parametrize(
    ("options", "features", "targets"),
    [
        ("linear-regression", "area town", "rent"),
        ("linear-regression --target area", "town rent", "area"),
        ("linear-regression --features 1,AREA", "id area", "rent"),
        ("linear-regression --features area,rent", "area", "rent"),
        ("perceptron --target 3", "area rent", "town"),
        ("network --features town --target rent,area", "town", "rent area"),
        ("k-means --features rent,area", "rent area", ""),
        ("k-means --features area", "area", ""),
        ("k-means --target rent", "area town", ""),
    ],
)
def test_features_and_target(report, options, features, targets):
    data = report(f"run {options} --data rent.csv --steps 1")["data"]
    used = dict.fromkeys(name.split(" = ")[0] for name in data["features"])
    assert (list(used), data["targets"]) == (features.split(), targets.split())


def test_nothing_is_left_out_silently(printed):
    text = printed("run linear-regression --data gaps.csv")
    assert "3 rows (1 without a target left out)" in text and "Line 1: skipped" in text


@pytest.mark.parametrize(
    ("data", "rows", "expected"),
    [
        ("plane.txt", "5,2\n", [9]),
        ("plane.txt", "5,2,0\n1,1,0\n", [9, 3]),
        ("plane.txt", "a,b\n5,2\n", [9]),
        ("line.csv", "10\n", [11]),
        ("line.csv", "x\n10\n0.5\n", [11, 1.5]),
        ("rent.csv", "Town,note,area\nyork,new,50\n", [600]),
        ("rent.csv", "50,York\n", [600]),
        ("rent.csv", "1,50,Hull\n2,10,York\n", [500, 200]),
        ("rent.csv", "area,town\nNA,York\n", [615]),
    ],
)
def test_predicted_numbers(report, data, rows, expected):
    Path("new.csv").write_text(rows)
    got = report(f"run linear-regression --data {data} --predict new.csv")["predictions"]
    assert got == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("rain,low\n", ["no"]),
        ("sun,low\nrain,high\n", ["yes", "no"]),
        ("wind,sky\nhigh,sun\n", ["yes"]),
    ],
)
def test_predicted_classes(report, rows, expected):
    Path("new.csv").write_text(rows)
    assert report("run perceptron --data play.csv --predict new.csv")["predictions"] == expected


def test_predicted_clusters_are_the_training_labels(report):
    clusters = report("run k-means --data rent.csv --predict rent.csv")
    assert clusters["predictions"] == clusters["result"]["labels"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("nothing.csv", "no file or command “nothing.csv”"),
        ("rnu k-means", "no command “rnu”"),
        ("--json", "COMMAND"),
        ("inspect .", "a folder of pictures for each class"),
        ("run", "ALGORITHM"),
        ("run abacus", "no algorithm “abacus”"),
        ("run k-means --step 3", "--step"),
        ("run k-means --steps -1", "“-1” is not a whole number"),
        ("run k-means --seed 99999999999999999999999", "not a whole number"),
        ("run k-means --set k", "KEY=VALUE"),
        ("run k-means --set k=0", "k cannot be 0"),
        ("run k-means --set kk=2", "no setting “kk”"),
        ("run network --set learning_rate=NaN", "learning_rate cannot be nan"),
        ("run network --set hidden=[4,", "hidden cannot be"),
        ("run k-means --data irises", "no file or data set"),
        ("run k-means --data header.csv", "no rows"),
        ("run k-means --data xor --set k=5", "4"),
        ("run k-means --features 9", "no column “9”"),
        ("run k-means --features 1,1", "twice"),
        ("run network --features 1 --target 1", "both a feature and the target"),
        ("run linear-regression --features y", "--target"),
        ("run linear-regression --data rent.csv --target town", "needs numbers"),
        ("run linear-regression --data iris --features 1,2", "--target"),
        ("run perceptron --data line.csv", "does not name classes"),
        ("run hierarchical --predict line.csv", "cannot predict"),
        ("run network --predict nothing.csv", "cannot be read"),
        ("run linear-regression --data rent.csv --predict line.csv", "no column “area”"),
        ("run linear-regression --data line.csv --predict plane.txt", "have 3 columns"),
        ("run linear-regression --data rent.csv --predict area.csv", "“big” in “area” is not a"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, command, cause):
    Path("area.csv").write_text("area,town\n50,York\nbig,Hull\n")
    assert main(command.split()) == 2
    out, error = capsys.readouterr()
    assert not out and error.count("\n") == 1 and cause in error


def test_progress_goes_to_standard_error_and_not_with_json(capsys, monkeypatch):
    monkeypatch.setattr(output, "QUIET_SECONDS", 0)
    for extra, shown in (([], True), (["--json"], False)):
        main(["run", "network", "--steps", "3", *extra])
        out, error = capsys.readouterr()
        assert ("Running: " in error) == shown and "Running: " not in out


def test_any_console_gets_utf_8_and_qt_is_not_imported():
    words = ("-X", "importtime", MAIN, "run", "perceptron", "--explain")
    process = started(*words, PYTHONIOENCODING="ascii")
    out, imports = process.communicate()
    assert process.returncode == 0 and "×" in out.decode()
    assert b"chalkstep.engine.session.session" in imports and b"PySide6" not in imports


def test_a_closed_pipe_ends_it_quietly():
    with started(*ENDLESS) as closed:
        closed.stdout.readline()
        closed.stdout.close()
        assert (closed.stderr.read(), closed.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent to one process")
def test_ctrl_c_ends_it_without_a_traceback():
    # A job in the background ignores SIGINT, and so would its child. A handler is not inherited.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    interrupted = started(*ENDLESS)
    signal.signal(signal.SIGINT, before)
    with interrupted:
        interrupted.stdout.readline()
        interrupted.send_signal(signal.SIGINT)
        assert interrupted.communicate()[1] == b"chalkstep: Interrupted.\n"
        assert interrupted.returncode == 130


def test_a_split_scores_each_part_and_can_stop_early(report):
    stopped = report("run network --data breast-cancer --split 60/20/20 --patience 20")
    assert [part["rows"] for part in stopped["metrics"].values()] == [341, 114, 114]
    assert stopped["steps"] == stopped["best_step"] > 0
    same = report(f"run network --data breast-cancer --split 60/20/20 --steps {stopped['steps']}")
    assert same["metrics"] == stopped["metrics"]
    assert list(report("run k-nn --data iris --split 80/20")["metrics"]) == ["train", "test"]


def test_folds_score_every_row_once(report, printed):
    scores = report("run decision-tree --data iris --folds 5")["metrics"]
    assert scores["train"]["rows"] == 150
    assert [np.sum(fold["confusion"], axis=1).tolist() for fold in scores["folds"]] == [
        [10] * 3
    ] * 5
    assert "spread" in printed("run decision-tree --data iris --folds 5")


@pytest.mark.parametrize(
    "words",
    [
        "k-nn --split 70/20",
        "k-nn --split 0/50/50",
        "k-nn --folds 1",
        "k-nn --split 80/20 --folds 3",
        "k-means --split 80/20",
        "k-means --folds 3",
        "network --patience 5",
        "network --data xor --folds 5",
    ],
)
def test_a_bad_split_gets_one_line(words, capsys):
    assert main(["run", *words.split()]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_a_grid_world_names_no_data_and_calls_a_wall_a_wall(report, printed):
    assert report("run value-iteration")["data"]["name"] is None
    assert ", wall, " in printed("run value-iteration")


@pytest.mark.parametrize(
    ("command", "key", "value"),
    [
        ("network --set hidden=64,64", "hidden", [64, 64]),
        ("network --set hidden=[64,64]", "hidden", [64, 64]),
        ("network --set hidden=3", "hidden", [3]),
        ("network --set inputs=x1,x2^2", "inputs", ["x1", "x2^2"]),
        ("perceptron --set init=0.5,-1,2", "init", [0.5, -1, 2]),
        ("k-means --set init=[0,0],[1,1]", "init", [[0, 0], [1, 1]]),
        ("value-iteration --set grid=S.+", "grid", ["S.+"]),
        ("convolution --set brush=128", "brush", [128, 128, 128]),
        ("attention --set sentence=one,two", "sentence", "one,two"),
    ],
)
def test_a_list_needs_no_brackets(report, command, key, value):
    assert report(f"run {command} --steps 0")["settings"][key] == value


def test_run_reports_the_scaling_that_a_network_does_for_itself(printed, report):
    command = "run network --data five-points --steps 0"
    assert report(command)["data"]["scaling"] == "standard"
    assert report(f"{command} --set scaling=none")["data"]["scaling"] == "none"
    text = " ".join(printed(command).split())
    assert "scaling=auto scaling standard" in text


def test_trees_of_numbers_and_of_two_way_categories_are_printed(printed):
    assert "(n = " in printed("run decision-tree --data sine --set max_depth=1")
    assert "not in [Overcast]" in printed(
        "run decision-tree --data play-tennis --set categories=binary"
    )
