"""The real window: launching, and a k-means step beside Orange's.

Needs a display; without one, run it under `xvfb-run -s "-screen 0 1920x1080x24"`.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks import orange

PARTS = "launch", "k-means"
ROOT = Path(__file__).resolve().parents[2]
# The program as `main.py` runs it, printing the time at the canvas's first and model's first paint.
LAUNCH = """
import gc, os, sys, time
gc.disable()  # as `main` does before these imports
sys.path.insert(0, {root!r})
from chalkstep.gui.plot.scene_view import SceneView
paint, seen = SceneView.paintEvent, set()
def noting(view, event):
    paint(view, event)
    if view.scene and view.panel.key not in seen:
        seen.add(view.panel.key)
        print(time.time(), flush=True)
    if len(seen) == 2:
        os._exit(0)
SceneView.paintEvent = noting
import main
main.main([])
"""


def launch_rows():
    def once():
        began = time.time()
        script = LAUNCH.format(root=str(ROOT))
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
        return [1000 * (float(line) - began) for line in done.stdout.split()]

    runs = [once() for _ in range(4)]
    painted, model = (min(times) for times in zip(*runs, strict=True))
    return [
        {
            "work": "Launch to painted window, with its points",
            "ours_ms": painted,
            "peer": "Orange's lone widget",
            "peer_ms": orange.launch_ms(),
            "target": "2×",
            "note": f"the model follows at {model:.0f} ms",
        }
    ]


def kmeans_rows(stage):
    from chalkstep.engine.data.generated import generate

    rows = []
    for points, target in ((10_000, "10×"), (100_000, "100×")):
        stage.load("k-means", generate("blobs", points, 1.5), {"k": 3, "init": "random"})
        times = []
        while len(times) < 30:
            if stage.window.frame.track.ended:
                stage.command("reseed")
            times.append(stage.command("step"))
        rows.append(
            {
                "work": f"k-means step and repaint of the window, {points:,} points",
                "ours_ms": statistics.median(times),
                "peer": "Orange's Interactive k-Means",
                "peer_ms": orange.kmeans_step_ms(points),
                "target": target,
                "note": "ours is assign and move; Orange's is one of the two",
            }
        )
    return rows


def measure(parts=PARTS):
    from tests.benchmarks.stage import Stage

    rows = launch_rows() if "launch" in parts else []
    if "k-means" in parts:
        with Stage() as stage:
            rows += kmeans_rows(stage)
    return rows
