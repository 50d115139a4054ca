"""Four runs side by side on 1,000 points: frames a second, and each thread's time per frame."""

from dataclasses import replace
from time import perf_counter, thread_time

from chalkstep.engine.data.generated import generate
from chalkstep.engine.timeline.pace import PACES
from tests.benchmarks.stage import Stage, gaps_between

SECONDS = 2.0
CASES = (  # the algorithm, a starting point with four runs, and the speed's notch
    ("network", "Optimiser", len(PACES) - 3),
    ("network", "Optimiser", len(PACES) - 1),
    ("network", "Algorithms", len(PACES) - 3),
    ("hierarchical", "Linkage", len(PACES) - 3),
)


def worker_seconds(stage):
    answers = []
    stage.window.requests.ask(lambda _: thread_time(), answers.append)
    stage.wait(lambda: answers)
    return answers[0]


def play(stage, name, start, pace):
    window, moons = stage.window, generate("moons", 1000)
    preparation = moons.preparation.changed({"split": (75, 25, 0)})
    stage.load(name, replace(moons, preparation=preparation))
    window.open_tab("Compare")
    stage.settle()
    tab = window.workspace
    tab.starts.buttons[start].click()
    stage.settle()
    assert len(tab.shown.sheet.entries) == 4
    canvas, painted = tab.grid.cards["A"].canvas, {}
    canvas.paint_over = lambda _: painted.setdefault(canvas.scene, perf_counter())
    tab.bar.speed.setValue(pace)
    window.commands["play"].trigger()
    stage.rest(0.5)
    worker, gui = worker_seconds(stage), thread_time()
    painted.clear()
    stage.rest(SECONDS)
    gaps = gaps_between(painted.values())
    worker, gui = worker_seconds(stage) - worker, thread_time() - gui
    window.commands["start"].trigger()
    stage.settle()
    speed = "flat out" if pace == len(PACES) - 1 else f"{PACES[pace].steps:g} steps a second"
    row = stage.row(f"Four runs on 1,000 points: {name}, by {start}, {speed}", gaps, 60)
    each = 1000 / (len(gaps) + 1)
    row["note"] += f"; {worker * each:.1f} ms on the worker, {gui * each:.1f} ms on the GUI thread"
    return row


def measure():
    with Stage() as stage:
        return [play(stage, *case) for case in CASES]
