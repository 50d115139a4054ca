"""Watch machine learning happen."""

from pathlib import Path

# Installed, `engine` and `gui` lie in this folder. In a checkout they lie beside it.
_here = Path(__file__).resolve().parent
if not (_here / "engine").is_dir():
    __path__.append(str(_here.parent))
