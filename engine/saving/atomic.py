"""Writing a file so that a crash at any moment leaves the old one or the new one."""

import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from chalkstep.engine.base.errors import InputError

ABANDONED_SECONDS = 3600  # a draft this old was left by a process that was killed
HELD = (5, 32)  # Windows' errors, “access denied” and “sharing violation”
CAUSES = {
    errno.EBUSY: "another program has it open. Close it there, or choose another name",
    errno.ENOSPC: "the disk is full",
    errno.EACCES: "the file or its folder is read-only",
    errno.EROFS: "the disk is read-only",
    errno.ENOENT: "its folder does not exist",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` once it is whole and on the disk."""
    try:
        target = Path(os.path.realpath(path))  # a link stays a link
        if target.exists() and not target.is_file():
            raise InputError(f"“{path.name}” was not saved: it is not an ordinary file.")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "")
        stem = f".{target.name[:50]}"
        sweep(target.parent, stem)
        draft = target.with_name(f"{stem}.{secrets.token_hex(4)}.draft")
        try:
            with draft.open("xb") as file:
                with suppress(OSError):  # there is no earlier file, or the disk has no permissions
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
        raise InputError(f"“{path.name}” was not saved: {cause}.") from None
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _replace(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        # The file and its folder have both proved writable, and Windows replaces no open file.
        if getattr(error, "winerror", None) in HELD:
            raise OSError(errno.EBUSY, "") from error
        raise


def sweep(folder: Path, stem: str) -> None:
    """Remove the drafts, files or folders, that a killed process left behind."""
    with suppress(OSError):
        for draft in folder.glob(f"{glob.escape(stem)}.????????.draft"):
            # A folder is still being filled while one within it changes.
            changed = max(one.lstat().st_mtime for one in (draft, *draft.glob("*")))
            if time.time() - changed <= ABANDONED_SECONDS:
                continue
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink()
