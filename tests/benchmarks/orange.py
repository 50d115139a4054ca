"""Orange3-Educational's Interactive k-Means as a peer to measure against.

Orange uses another Qt binding, so it lives in a venv of its own: in the user's cache folder, or
at $CHALKSTEP_ORANGE_VENV. Both measurements open a window on the current display.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from platformdirs import user_cache_path

PACKAGES = ["Orange3==3.40.0", "Orange3-Educational==0.8.1", "PyQt6==6.8.1", "PyQt6-Qt6==6.8.2"]
SCRIPT = Path(__file__).with_name("orange_widget.py")
LAUNCHES = 3


def orange_python() -> Path:
    """The interpreter of Orange's venv, which is made on first use."""
    venv = Path(os.environ.get("CHALKSTEP_ORANGE_VENV") or user_cache_path("chalkstep") / "orange")
    python = venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    receipt = venv / "packages.txt"
    order = "\n".join(PACKAGES)
    if not (python.exists() and receipt.exists() and receipt.read_text() == order):
        print(f"Installing Orange in {venv}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        receipt.write_text(order)
    return python


def kmeans_step_ms(points: int) -> float:
    """The median time of one press of the step button and one repaint of the 1280×800 widget."""
    return float(subprocess.check_output(_command("step", points), text=True))


def launch_ms() -> float:
    """From process start to the first paint of the lone widget with data: the best of three."""
    command = _command("launch", 300)
    return min(_until_painted_ms(command) for _ in range(LAUNCHES))


def _command(task, points):
    os.environ.pop("PYQTGRAPH_QT_LIB", None)  # ours, which is not Orange's binding
    # -I keeps our own modules and PYTHONPATH out of Orange's way.
    return [orange_python(), "-I", SCRIPT, task, str(points)]


def _until_painted_ms(command):
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        if process.stdout.readline() != "painted\n":
            raise RuntimeError("Orange's widget did not open.")
        return (time.perf_counter() - began) * 1000
