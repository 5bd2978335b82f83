"""Writing files without tearing them, and without following a repository's symlinks out of it."""

import os
import sys
import time

from vibe_hooks.errors import VibeError

#: The name of our folder in a git directory and under HOME.
OWN_FOLDER = "vibe-hooks"

_MAX_PATH = 4096
_WINDOWS_PATIENCE = 3.0  # seconds


def real_path(path: str) -> str:
    """Without links, and spelled as the disk has it, so that one file has one name.

    macOS opens a name in any letter case and Unicode form, and its `realpath` keeps what was typed.
    """
    path = os.path.realpath(path)
    if sys.platform != "darwin":
        return path
    spelled = os.sep
    for name in filter(None, path.split(os.sep)):
        spelled = os.path.join(spelled, _as_listed(spelled, name))
    return spelled


def _as_listed(folder: str, name: str) -> str:
    """Accents come composed, as git on macOS gives them."""
    from unicodedata import normalize

    try:
        names = [normalize("NFC", each) for each in os.listdir(folder)]
    except OSError:
        names = []
    name = normalize("NFC", name)
    if name in names or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((each for each in names if each.casefold() == name.casefold()), name)


def inside(root: str, relative: str) -> str:
    """Return `root/relative`, resolved; refuse if it leads out of `root` or into `.git`."""
    top = real_path(root)
    path = real_path(os.path.join(top, relative))
    below = os.path.join(top, "")
    if path != top and (
        not path.startswith(below) or ".git" in path[len(below) :].lower().split(os.sep)
    ):
        raise VibeError(
            f"{relative} leads out of the work tree. Replace the link with a real file or folder."
        )
    return path


def make_folders(folder: str, mode: int = 0o777) -> None:
    """Create it and those above it. Our own is private from its first moment."""
    if not folder or os.path.isdir(folder):
        return
    parent, name = os.path.split(folder)
    if parent != folder:
        make_folders(parent)
    if name == OWN_FOLDER:
        mode = 0o700
    os.makedirs(folder, mode, exist_ok=True)


def make_private(path: str) -> None:
    """Take away all that the group and others may do, if it is there and ours to change."""
    if os.name == "nt":
        return  # access comes from the folder above, and not from mode bits
    try:
        mode = os.lstat(path).st_mode
        if mode & 0o077 and not os.path.islink(path):
            os.chmod(path, mode & 0o700)
    except OSError:
        return


def write_atomically(
    path: str, content: bytes, mode: int | None = None, *, durable: bool = True
) -> None:
    """Replace `path` in one step. It keeps its permissions unless `mode` is given.

    What can be derived again need not be `durable`, which spares the wait for the disk.
    """
    make_folders(os.path.dirname(path))
    if mode is None and os.path.exists(path):
        mode = os.stat(path).st_mode & 0o777
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            if mode is not None:  # before the content is there for anyone to read
                os.chmod(draft, mode)
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        error.filename, error.filename2 = path, None  # the draft's name would tell nobody anything
        raise
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)


def _replace(draft: str, path: str) -> None:
    """Windows refuses while a reader, an editor or a virus scanner has either file open."""
    deadline = time.monotonic()
    if sys.platform == "win32":
        deadline += _WINDOWS_PATIENCE
    while True:
        try:
            return os.replace(draft, path)
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)


def usable(path: str) -> str:
    """The path, if the system could take it for one; otherwise an empty text."""
    try:
        encoded = os.fsencode(path)
    except UnicodeError:
        return ""
    if b"\0" in encoded or len(path) > _MAX_PATH:
        return ""
    return path


def is_below(path: str, top: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(top, ""))
