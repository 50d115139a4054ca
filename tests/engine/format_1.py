"""Files saved by the release that wrote format 1, each beside the numbers that it gave for them.

Never make them again. In `NAME.json`, `opened` is the report on the saved position and `later` the
report `more` steps on, with predictions for the table `rows`. `window` has what the window showed.
"""

import json
import shutil
from pathlib import Path

from tests.engine.files import rewrite

FOLDER = Path(__file__).parent / "saved" / "format-1"
NAMES = sorted(path.stem for path in FOLDER.glob("*.chalk"))


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def copy_of(name, folder, cached=True):
    path = Path(shutil.copy(FOLDER / f"{name}.chalk", folder))
    if not cached:
        rewrite(path, lambda members: {k: v for k, v in members.items() if "cache/" not in k})
    return path
