"""Four runs side by side on 1,000 points: frames a second, and each thread's time per frame."""

from dataclasses import replace

from chalkstep.engine.data.generated import generate
from tests.benchmarks.stage import Stage

PARTS = {  # the algorithm, a starting point with four runs, and whether it is played flat out
    "optimisers": ("network", "Optimiser", False),
    "flat-out": ("network", "Optimiser", True),
    "algorithms": ("network", "Algorithms", False),
    "linkages": ("hierarchical", "Linkage", False),
}


def play(stage, name, start, flat_out):
    window, moons = stage.window, generate("moons", 1000)
    preparation = moons.preparation.changed({"split": (75, 25, 0)})
    stage.load(name, replace(moons, preparation=preparation))
    window.open_tab("Compare")
    stage.settle()
    tab = window.workspace
    tab.starts.buttons[start].click()
    stage.settle()
    assert len(tab.shown.sheet.entries) == 4
    stage.watch(tab.grid.cards["A"].canvas)
    speed = "flat out" if flat_out else "60 steps a second"
    work = f"Four runs on 1,000 points: {name}, by {start}, {speed}"
    return stage.row(work, stage.play(flat_out=flat_out), 60)


def measure(parts=tuple(PARTS)):
    with Stage() as stage:
        return [play(stage, *PARTS[part]) for part in parts]
