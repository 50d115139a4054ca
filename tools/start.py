"""Open Chalkstep, installing what it needs first. Arguments go to the `chalkstep` command."""

import os
import subprocess
import sys

from bootstrap import PYTHON, ROOT, set_up


def main() -> None:
    set_up(dev=False)
    command = [str(PYTHON), str(ROOT / "main.py"), *sys.argv[1:]]
    if sys.platform == "win32":  # exec there neither waits nor quotes its arguments
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
