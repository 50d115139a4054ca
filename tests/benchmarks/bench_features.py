"""A project and a homework through the window, the command line and `import chalkstep`.

Each is done at a usual size and at ten times that. A command's time includes starting Python.
"""

import csv
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from types import SimpleNamespace

import numpy as np

import chalkstep
from chalkstep.engine.data.catalogue import load_data
from tests.benchmarks.stage import Stage
from tests.gui import errands

ROOT = Path(__file__).resolve().parents[2]
SIZES = (1300, 25), (13_000, 250)  # rows of the table, and students
NAMES = ("naive-bayes", "discriminant", "likelihood", "gaussian-mixture", "svm", "adaboost")
NAMES += ("gradient-boosting", "random-forest")
TABS = ("Data", "Prepare", "Evaluate", "Tune")
EXPORTS = {"handout": "pdf", "page": "html", "script": "py"}


def write_table(path, count):
    """Five skewed numbers and three categories, with a cell in twenty empty."""
    rng = np.random.default_rng(count)
    numbers, codes = rng.normal(size=(count, 5)), rng.binomial((1, 3, 7), 0.4, (count, 3))
    passed = numbers[:, 0] * numbers[:, 1] + numbers[:, 2] + codes[:, 0] > rng.normal(size=count)
    cells = np.hstack([np.char.mod("%.2f", 40 * np.exp(numbers / 2)), np.char.mod("g%d", codes)])
    cells[rng.random(cells.shape) < 0.05] = ""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = np.column_stack([cells, np.where(passed, "pass", "fail")]).tolist()
        csv.writer(file).writerows([[*"abcdefgh", "result"], *rows])


def ms(work):
    began = perf_counter()
    work()
    return 1000 * (perf_counter() - began)


def in_python(table, folder):
    times = {name: ms(partial(chalkstep.run, name, table)) for name in NAMES}
    run = chalkstep.run(NAMES[-1], table)
    times["predict"] = ms(lambda: run.predict(table))
    times["importance"] = ms(run.importance)
    times["save"] = ms(lambda: run.save(folder / "work.chalk"))
    times["open"] = ms(lambda: chalkstep.load(folder / "work.chalk"))
    times["handout"] = ms(lambda: run.export(folder / "python.pdf", handout=True))
    times["page"] = ms(lambda: run.export(folder / "python.html", last=3))
    times["script"] = ms(lambda: run.export(folder / "python.py"))
    return times


def command(*arguments):
    line = [sys.executable, "main.py", *map(str, arguments)]
    return ms(lambda: subprocess.run(line, cwd=ROOT, stdout=subprocess.DEVNULL, check=True))


def on_command_line(table, folder, students):
    times = {name: command("run", name, "--data", table) for name in NAMES}
    saved, exercise, week = folder / "work.chalk", folder / "exercise.chalk", folder / "command"
    times["open"] = command("run", saved, "--steps", 0)
    times["predict"] = command("run", saved, "--predict", table)
    times["handout"] = command("export", saved, folder / "command.pdf", "--handout")
    times["page"] = command("export", saved, folder / "command.html", "--last", 3)
    times["script"] = command("export", saved, folder / "command.py")
    chalkstep.run("k-means", table, features=["a", "b"], steps=0).save(exercise)
    times["homework"] = command("homework", exercise, week, "--variants", students)
    times["mark"] = command("mark", week, errands.right_answers(week))
    return times


def in_window(stage, table, folder, students):
    window, times = stage.window, {}
    app = SimpleNamespace(window=window, settle=stage.settle, until=stage.wait)

    def settled(act):
        return ms(lambda: (act(), stage.settle()))

    def opened(path):
        history = window.document.history
        window.files.open(path)
        stage.wait(lambda: window.document.history is not history)

    stage.load(NAMES[0], load_data(table))
    for name in NAMES:
        times[name] = settled(partial(window.controller.choose_algorithm, name))
        times[name] += settled(window.commands["end"].trigger)
    for tab in (*TABS, "Train"):
        times[f"the {tab} tab"] = settled(partial(window.open_tab, tab))
    for kind in EXPORTS:
        times[kind] = ms(partial(errands.export, app, kind, folder / kind))
    file, saved = window.files.experiment_file, folder / "window.chalk"
    times["save"] = ms(lambda: (file.save_to(saved), stage.wait(lambda: not file.saving)))
    times["open"] = settled(partial(opened, saved))
    opened(folder / "exercise.chalk")
    times["homework"] = ms(lambda: errands.set_homework(app, folder / "week", students))
    times["mark"] = ms(lambda: errands.mark(app, folder / "week"))
    return times


def rows_for(stage, folder, count, students):
    write_table(table := folder / "table.csv", count)
    if count == SIZES[0][0]:
        in_python(table, folder)  # kernels are loaded once
    python = in_python(table, folder)
    line = on_command_line(table, folder, students)
    window = in_window(stage, table, folder, students)
    for work in window | python | line:
        ways = {"window": window, "Python": python, "command line": line}
        times = {way: taken[work] for way, taken in ways.items() if work in taken}
        size = f"{students} students" if work in ("homework", "mark") else f"{count:,} rows"
        yield {
            "work": f"{work}, {size}",
            "ours_ms": next(iter(times.values())),
            "target": "",
            "note": "; ".join(f"{way} {taken:,.0f} ms" for way, taken in times.items()),
        }


def measure() -> list[dict]:
    rows = []
    with Stage() as stage:
        for size in SIZES:
            with TemporaryDirectory() as folder:
                rows += rows_for(stage, Path(folder), *size)
    return rows
