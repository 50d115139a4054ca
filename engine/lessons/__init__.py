"""Lessons: text files that set the simulator up, ask questions and check the answers."""

from pathlib import Path

SUFFIX = ".toml"
FOLDER = Path(__file__).resolve().parents[2] / "assets" / "lessons"


def bundled_lessons() -> dict[str, Path]:
    """The course in order. A lesson's name is its file's, without the number in front."""
    return {path.stem.partition("-")[2]: path for path in sorted(FOLDER.glob(f"*{SUFFIX}"))}


def picture_of(name: str, *, dark: bool) -> Path:
    """A bundled lesson's thumbnail, as made by tools/make_thumbnails.py."""
    return FOLDER / "pictures" / f"{name}-{'dark' if dark else 'light'}.png"
