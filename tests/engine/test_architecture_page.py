"""The example on the architecture page must stay true."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from chalkstep.engine import algorithms
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from tests.support import result, run

PAGE = Path(__file__).resolve().parents[2] / "docs" / "architecture.md"


def test_one_module_and_one_line_make_an_algorithm(monkeypatch):
    module = ModuleType("chalkstep.engine.algorithms.mean.algorithm")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1], vars(module))
    monkeypatch.setitem(algorithms.MODULES, "mean", "mean")
    data = generate("blobs")
    session = run("mean", data, steps=100)
    assert result(session)["mean"] == pytest.approx(
        [c.values.mean() for c in data.table.columns[:2]]
    )
    frame = session.frame({"canvas": View(), "guess": View()})
    (worked,) = frame.explanation.lines
    assert worked.expression.value() == pytest.approx(worked.value)
    algorithms.algorithm_named.cache_clear()
