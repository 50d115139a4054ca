"""Live edits to and from their saved form. A long drag makes thousands, so they share arrays."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.records import Edit
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.saving.archive import Archive, Members
from chalkstep.engine.saving.recipe import SavedChange, SavedEdit, SavedPoints
from chalkstep.engine.saving.tables import check_table, require, typed
from chalkstep.engine.timeline.events import Event, Patch

ERASED, IDS, VALUES = "edits/erased.npy", "edits/ids.npy", "edits/values.npy"


def save_edits(
    events: Sequence[Event], table: Table, settings: Settings, members: Members
) -> tuple[SavedEdit, ...]:
    """`table` and `settings` are as at the start."""
    if patches := [event.patch for event in events if event.patch]:
        members[ERASED] = np.concatenate([patch.erased for patch in patches])
        members[IDS] = np.concatenate([patch.ids for patch in patches])
        members[VALUES] = np.hstack([patch.values for patch in patches])
    levels = tuple(column.levels for column in table.columns)
    gestures: dict[int, int] = {}
    saved = []
    for event in events:
        points = gesture = None
        if patch := event.patch:
            changed = {i: new for i, new in enumerate(patch.levels) if new != levels[i]}
            points = SavedPoints(erased=len(patch.erased), rows=len(patch.ids), levels=changed)
            levels = patch.levels
        if event.gesture is not None:
            gesture = gestures.setdefault(event.gesture, len(gestures) + 1)
        saved.append(
            SavedEdit(
                tick=event.tick,
                label=event.label,
                gesture=gesture,
                settings=settings.differences(event.settings),
                points=points,
                model=tuple(SavedChange(**asdict(edit)) for edit in event.edits),
            )
        )
        settings = event.settings
    return tuple(saved)


def open_edits(
    saved: Sequence[SavedEdit], table: Table, settings: Settings, archive: Archive
) -> tuple[Event, ...]:
    levels = tuple(column.levels for column in table.columns)
    events: list[Event] = []
    erased = rows = slice(0, 0)
    for edit in saved:
        require(not events or events[-1].tick <= edit.tick)
        patch, settings = None, settings.changed(edit.settings)
        if points := edit.points:
            erased = slice(erased.stop, erased.stop + points.erased)
            rows = slice(rows.stop, rows.stop + points.rows)
            levels = tuple(points.levels.get(i, old) for i, old in enumerate(levels))
            patch = Patch(
                typed(archive, ERASED, np.int64)[erased],
                typed(archive, IDS, np.int64)[rows],
                typed(archive, VALUES, np.float64, 2)[:, rows],
                levels,
            )
            _check(patch, table)
        changes = tuple(Edit(change.kind, change.key, change.values) for change in edit.model)
        # Negative, so that no drag in the window that opens the file has the same number.
        gesture = None if edit.gesture is None else -edit.gesture
        events.append(Event(edit.tick, settings, patch, changes, edit.label, gesture))
    return tuple(events)


def _check(patch: Patch, table: Table) -> None:
    parts = zip(table.columns, patch.values, patch.levels, strict=True)
    columns = tuple(Column(c.name, c.kind, values, levels) for c, values, levels in parts)
    check_table(Table(columns, patch.ids))
