"""Every algorithm through the window and the command line, on a small and a large input.

The inputs are drawn with seeds and sizes that no default uses. Each case runs in a process of its
own, so that its peak memory is its own. `ONLY=k-means,pca` limits the algorithms.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import sample_rows
from chalkstep.engine.data.generated import generate
from chalkstep.engine.data.media import text_data, text_of

ROOT = Path(__file__).resolve().parents[2]
SMALL, LARGE, HUGE = 700, 100_000, 1_000_000
COMMAND_STEPS = 10
# A child inherits its parent's peak memory, so a small process stands between.
WATCH = """
import subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
taken, peak = 1000 * (time.perf_counter() - began), 0
if sys.platform != "win32":
    import resource
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print([taken, peak / (2**20 if sys.platform == "darwin" else 2**10)])
"""


def sizes_for(algorithm):
    if algorithm.example in ("digits", "mnist") or "text" in algorithm.reads:
        return [SMALL, 0]  # 0 is the whole example
    if "table" not in algorithm.reads:
        return [0]
    most = algorithm.most_rows or HUGE
    return sorted({SMALL, min(LARGE, most), min(HUGE, most)})


def input_for(algorithm, size):
    example = load_data(algorithm.example)
    if not size:
        return example
    if example.source:
        return generate(example.source.recipe, size, example.source.noise * 1.5, seed=77)
    if example.layout.kind == "text":
        return text_data("text", text_of(example)[-size:])
    return sample_rows(example, size)


def in_window(name, size):
    """Median and worst milliseconds a frame, by activity."""
    from tests.benchmarks.stage import Stage

    with Stage() as stage:
        stage.load(name, input_for(algorithm_named(name), size))
        gaps = {
            "play": stage.play(1.5, flat_out=False),
            "scrub": stage.scrub(),
            "drag": stage.drag(),
            "refit": stage.refit(),  # last, as it may carry the point out of view
        }
    return {key: (statistics.median(ms), max(ms)) for key, ms in gaps.items() if ms}


def child(arguments):
    """A process's output, milliseconds and, where the system tells, peak megabytes."""
    command = [sys.executable, "-c", WATCH, sys.executable, *arguments]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    *lines, figures = output.splitlines()
    return b"".join(lines), *json.loads(figures)


def on_command_line(algorithm, size, folder):
    dataset, arguments = input_for(algorithm, size), []
    if size and dataset.layout.kind == "text":
        (path := folder / "input.txt").write_text(text_of(dataset), "utf-8")
        arguments = ["--data", str(path)]
    elif size and dataset.layout.kind == "table":
        table, path = dataset.table, folder / "input.csv"
        values = np.column_stack([column.values for column in table.columns])
        header = ",".join(table.names)
        np.savetxt(path, values, "%.6g", ",", header=header, comments="", encoding="utf-8")
        arguments = ["--data", str(path)]
    elif size:
        return None  # a set of images has no file form
    steps = 1 if algorithm.example == "mnist" else COMMAND_STEPS
    return child(["main.py", "run", algorithm.name, "--steps", str(steps), "--json", *arguments])[
        1:
    ]


def row_for(algorithm, size, folder):
    output, _, peak = child(["-m", __spec__.name, algorithm.name, str(size)])
    frames = json.loads(output)
    notes = [f"{key} {median:.0f} (worst {worst:.0f})" for key, (median, worst) in frames.items()]
    notes += [f"{peak:,.0f} MB"] if peak else []
    if command := on_command_line(algorithm, size, folder):
        notes.append(f"command {command[0] / 1000:.1f} s" + f", {command[1]:,.0f} MB")
    return {
        "work": f"{algorithm.name}, " + (f"{size:,}" if size else "example"),
        "ours_ms": frames["play"][0],
        "peer": None,
        "peer_ms": None,
        "target": "33 ms" if size > LARGE else "17 ms",
        "note": "; ".join(notes),
    }


def measure():
    names = os.environ["ONLY"].split(",") if "ONLY" in os.environ else MODULES
    with tempfile.TemporaryDirectory() as folder:
        return [
            row_for(algorithm, size, Path(folder))
            for algorithm in map(algorithm_named, names)
            for size in sizes_for(algorithm)
        ]


if __name__ == "__main__":
    print(json.dumps(in_window(sys.argv[1], int(sys.argv[2]))))
