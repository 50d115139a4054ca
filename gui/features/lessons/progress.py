"""Which stops of the bundled lessons have been done, shared by all windows."""

from PySide6.QtCore import QSettings

GROUP = "lessons/done"


def done_in(name: str, count: int) -> set[int]:
    """Of a lesson's `count` stops, those done, from 0."""
    kept = str(QSettings().value(f"{GROUP}/{name}", "")).split()
    return {index for index in range(count) if str(index) in kept}


def mark_done(name: str, count: int, index: int) -> None:
    done = sorted(done_in(name, count) | {index})
    QSettings().setValue(f"{GROUP}/{name}", " ".join(map(str, done)))


def forget_progress() -> None:
    QSettings().remove(GROUP)
