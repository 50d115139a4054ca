"""Starts Chalkstep from a checkout."""

import sys

from chalkstep.__main__ import main

if __name__ == "__main__":
    sys.exit(main())
