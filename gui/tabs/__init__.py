"""The tabs along the top. Each but Train is imported and built when it is first opened."""

TRAIN, TUNE, COMPARE = "Train", "Tune", "Compare"
# The title, and the package whose TAB it is.
MODULES = {
    "Data": "data",
    "Prepare": "prepare",
    TRAIN: "train",
    "Evaluate": "evaluate",
    TUNE: "tune",
    COMPARE: "compare",
}
