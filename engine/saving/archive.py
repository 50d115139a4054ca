"""A zip of JSON and plain arrays, read within limits."""

import hashlib
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.data.reading.limits import MAX_BYTES
from chalkstep.engine.saving.atomic import replacing
from chalkstep.engine.saving.recipe import DATA, LINKS, RECIPE

# In the largest table that is read, a cell of two bytes becomes a number of eight.
MOST_BYTES = 5 * MAX_BYTES
MOST_JSON_BYTES = 64_000_000
MOST_MEMBERS = 50_000
PIECE_BYTES = 2**22  # between reports of progress
PLAIN_KINDS = "biufU"  # truth values, numbers and text; never objects
SEAL = "cache/seal"

Members = dict[str, bytes | NDArray[Any]]


class TooLargeError(Exception):
    """The archive is beyond the limits."""


def as_json(value: object) -> bytes:
    # In pieces, as json.dumps would hold up every other thread for a list of a million labels.
    return "".join(json.JSONEncoder(allow_nan=False).iterencode(value)).encode()


def size_of(members: Members) -> int:
    return sum(len(m) if isinstance(m, bytes) else m.nbytes for m in members.values())


def fits(members: Members) -> bool:
    """Whether `Archive` would read these back, allowing for each one's header."""
    texts = [len(member) for member in members.values() if isinstance(member, bytes)]
    small = size_of(members) + 256 * len(members) < MOST_BYTES
    return small and len(members) < MOST_MEMBERS and max(texts) <= MOST_JSON_BYTES


def write_archive(path: Path, members: Members, progress: Progress) -> None:
    total, done = size_of(members), 0
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, member in members.items():
            with archive.open(name, "w") as stream:
                if isinstance(member, bytes):
                    content = memoryview(member)
                else:
                    npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(member))
                    flat = (member.T if np.isfortran(member) else member).ravel()
                    content = flat.view(np.uint8).data
                for start in range(0, len(content), PIECE_BYTES):
                    done += stream.write(content[start : start + PIECE_BYTES])
                    progress(done / total)
        archive.writestr(SEAL, _seal(archive))


def linked(members: Members) -> Members:
    """With each array once. Where another folder has it too, a link says so."""
    kept: Members = {}
    links: dict[str, str] = {}
    homes: dict[int, str] = {}
    used: set[tuple[str, int]] = set()
    for name, member in members.items():
        use = name.rpartition("/")[0], id(member)
        if isinstance(member, bytes) or id(member) not in homes or use in used:
            kept[name] = member
            homes.setdefault(id(member), name)
        else:
            links[name] = homes[id(member)]
        used.add(use)
    return {**kept, LINKS: as_json(links)} if links else kept


def seal_of(path: Path) -> str:
    """A digest of a file's contents, to tell whether it has been saved over; empty for no file."""
    try:
        with ZipFile(path) as archive:
            return _seal(archive).decode()
    except FileNotFoundError:
        return ""
    except (OSError, ValueError, NotImplementedError, BadZipFile):
        return "unreadable"


def is_lesson(path: Path) -> bool:
    """Whether a file is slides for students."""
    return _recipe_has(path, "screen", "lesson")


def has_slides(path: Path) -> bool:
    return _recipe_has(path, "slides")


def is_hand_made(path: Path) -> bool:
    """Whether a file holds work that was done in the window, which alone records its tab."""
    return _recipe_has(path, "screen", "tab") and not _recipe_has(path, "screen", "scripted")


def _recipe_has(path: Path, *keys: str) -> bool:
    """Any damage is left for opening the file to report."""
    with suppress(Exception):
        if path.is_file():
            with ZipFile(path) as zipped:
                return bool(reduce(getitem, keys, Archive(zipped, lambda _: None).json(RECIPE)))
    return False


def _seal(archive: ZipFile) -> bytes:
    sums = sorted((m.filename, m.CRC) for m in archive.infolist() if m.filename != SEAL)
    return hashlib.sha256(as_json(sums)).hexdigest().encode()


class Archive:
    """Sizes are checked before anything is unpacked. Damage raises whatever it runs into."""

    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self._zip, self._progress, self._folder = archive, progress, ""
        members = archive.infolist()
        self._total, self._done = sum(member.file_size for member in members), 0
        self._found: dict[str, bool] = {}  # shared with the views of its folders
        self._arrays: dict[str, NDArray[Any]] = {}
        if self._total > MOST_BYTES or len(members) > MOST_MEMBERS:
            raise TooLargeError
        # Only these two are unpacked a bounded piece at a time.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise InputError("it is packed in an unknown way")
        self._names = set(archive.namelist())
        self._links: Mapping[str, str] = self.json(LINKS) if LINKS in self._names else {}

    def __contains__(self, name: str) -> bool:
        return self._folder + name in self._names

    def within(self, folder: str) -> "Archive":
        """The model in a folder, which is named from the top of the file."""
        inner = copy(self)
        inner._folder = folder
        return inner

    @property
    def sealed(self) -> bool:
        """Whether every member is as it was saved."""
        if "sealed" not in self._found:
            self._found["sealed"] = SEAL in self._names and self._bytes(SEAL) == _seal(self._zip)
        return self._found["sealed"]

    def json(self, name: str) -> Mapping[str, Any]:
        value = json.loads(self._bytes(self._folder + name), parse_constant=_refuse)
        if not isinstance(value, dict):
            raise TypeError(name)
        return value

    def members(self, beginnings: tuple[str, ...]) -> Members:
        """Those of this folder whose names begin so, as they would be written."""
        inside = (name for name in (*self._names, *self._links) if name.startswith(self._folder))
        names = sorted(name.removeprefix(self._folder) for name in inside)
        return {
            name: self.array(name) if name.endswith(".npy") else self._bytes(self._folder + name)
            for name in names
            if name.startswith(beginnings) and name != SEAL
        }

    def place_of(self, name: str) -> str:
        """The member that holds an array. Data that a folder lacks is that at the top."""
        own = self._folder + name
        if own in self._links:
            return self._links[own]
        return name if own not in self._names and name.startswith(DATA) else own

    def array(self, name: str) -> NDArray[Any]:
        name = self.place_of(name)
        if name not in self._arrays:
            self._arrays[name] = self._unpack(name)
        return self._arrays[name]

    def _bytes(self, name: str) -> bytes:
        size = self._zip.getinfo(name).file_size
        if size > MOST_JSON_BYTES:
            raise TooLargeError
        with self._zip.open(name) as stream:
            return stream.read(size + 1)

    def _unpack(self, name: str) -> NDArray[Any]:
        with self._zip.open(name) as stream:
            if npy.read_magic(stream) != (1, 0):
                raise ValueError(name)
            shape, fortran, dtype = npy.read_array_header_1_0(stream)
            if dtype.kind not in PLAIN_KINDS:
                raise InputError("it holds something other than plain arrays")
            size = self._zip.getinfo(name).file_size - stream.tell()
            if math.prod(shape) * dtype.itemsize != size:
                raise ValueError(name)
            flat = np.empty(math.prod(shape), dtype)
            content = flat.view(np.uint8)
            for start in range(0, size, PIECE_BYTES):
                piece = content[start : start + PIECE_BYTES]
                piece.data[:] = stream.read(len(piece))
                self._done += len(piece)
                self._progress(self._done / self._total)
        return flat.reshape(shape, order="F" if fortran else "C")


def _refuse(constant: str) -> None:
    raise ValueError(constant)
