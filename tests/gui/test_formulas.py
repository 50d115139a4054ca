"""Formulas come out whole, however many threads typeset them at once."""

import subprocess
import sys
from pathlib import Path

import main

# In a process of its own, because ziamath reads each symbol from its font only once.
SCRIPT = r"""
import sys
from concurrent.futures import ThreadPoolExecutor
from chalkstep.gui.base.formulas import typeset

sys.setswitchinterval(1e-6)
formulas = [
    r"\sum_i \frac{\partial L}{\partial w_i} \leq \sqrt{\alpha\beta}",
    r"\prod_k \left(ABCDEFGH \cdot \gamma\delta\right)^{pqrs}",
    r"\hat{y} \leftarrow \sigma(\eta\lambda\mu + mnotuvxz)",
    r"\nabla \| IJKMNOPQ \| \approx 0123456789",
]
with ThreadPoolExecutor(int(sys.argv[1])) as threads:
    print(ascii(list(threads.map(typeset, formulas))))
"""


def typeset_by(threads):
    command = [sys.executable, "-c", SCRIPT, str(threads)]
    return subprocess.check_output(command, cwd=Path(main.__file__).parent, timeout=120)


def test_four_threads_give_what_one_does():
    alone = typeset_by(1)
    assert alone.count(b"<path") > 60
    assert typeset_by(4) == alone
