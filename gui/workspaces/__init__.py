"""The tabs along the top. Each but Train is imported and built when it is first opened."""

from importlib.util import find_spec

TRAIN, COMPARE = "Train", "Compare"
# The title, and the module whose WORKSPACE it is.
MODULES = {
    "Data": "data",
    "Prepare": "prepare",
    TRAIN: "train",
    "Evaluate": "evaluate",
    "Tune": "tune",
    COMPARE: "compare",
}
MODULES = {k: v for k, v in MODULES.items() if find_spec(f"{__name__}.{v}")}
