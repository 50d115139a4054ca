"""Every parser answers spoilt input or refuses it in one line, within a cap on time and memory."""

import subprocess
import sys
from pathlib import Path

import pytest

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.reading.reader import read_table
from tests.engine.table_files import table_files
from tests.engine.test_saving_failures import FUZZ


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_spoilt_input_is_answered_or_refused(tmp_path):
    command = [sys.executable, "-m", "tests.engine.fuzzing", tmp_path, "0", str(FUZZ // 30)]
    root = Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    cases = done.stdout.splitlines()
    assert done.returncode == 0, f"{cases[-1:]} in {tmp_path}\n{done.stderr}"
    assert {case.split()[-1] for case in cases} == {"answered", "refused"}


def test_an_old_workbook_on_which_the_library_panics_is_refused(tmp_path):
    content = bytearray(table_files()["xls"][0])
    content[1831] = 3  # the length of its record of merged cells
    (path := tmp_path / "torn.xls").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        read_table(path)
