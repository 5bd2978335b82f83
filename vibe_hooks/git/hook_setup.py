"""What git knows of a repository's hooks: their folder, and the hooks in its config."""

import functools
import os
import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.git.process import Process, environment
from vibe_hooks.git.repository import Repository, decode

#: The first git that runs `hook.NAME.command` from its config.
CONFIG_HOOKS_SINCE = (2, 54)
LIST_HOOKS = ("-z", "--show-scope", "--get-regexp", r"^hook\.")
_FALSE = ("false", "no", "off", "0")


class ConfiguredHook(NamedTuple):
    """A hook in git's config. `scope` is the command's; `switch` is the key that turns it off."""

    name: str
    event: str
    command: str
    scope: str = "local"
    switch: str | None = None
    #: One hook that is not keeps git from running any of that event's side by side.
    is_parallel: bool = False


@functools.cache
def git_version() -> str:
    said = Process(".", ["version"], environment(in_hook=False)).output()
    return decode(said).strip().removeprefix("git version ")


def runs_configured_hooks() -> bool:
    major, minor = re.findall(r"\d+", git_version())[:2]
    return (int(major), int(minor)) >= CONFIG_HOOKS_SINCE


def configured_hooks(repo: Repository) -> list[ConfiguredHook]:
    """Those of every scope, merged as git merges them."""
    return parse_hooks(repo.ask("config", *LIST_HOOKS) or "")


def parse_hooks(listing: str) -> list[ConfiguredHook]:
    fields = listing.split("\0")
    events: dict[str, list[str]] = {}
    values, scopes = {}, {}
    for scope, entry in zip(fields[::2], fields[1::2], strict=False):
        key, _, value = entry.partition("\n")
        values[key], scopes[key] = value, scope
        if key.endswith(".event"):
            name = key.removeprefix("hook.").removesuffix(".event")
            if value:
                events.setdefault(name, []).append(value)
            else:
                events[name] = []
    hooks = []
    for name, wanted in events.items():
        key = f"hook.{name}.command"
        if key not in values:
            continue
        is_parallel = values.get(f"hook.{name}.parallel", "false").lower() not in _FALSE
        for event in dict.fromkeys(wanted):
            switches = (f"hook.{name}.enabled", f"hook.{event}.enabled")
            off = next((each for each in switches if values.get(each, "").lower() in _FALSE), None)
            hooks.append(ConfiguredHook(name, event, values[key], scopes[key], off, is_parallel))
    return hooks


def add_hooks_first(repo: Repository, hooks: list[ConfiguredHook]) -> None:
    """Git runs hooks in the order of its config, and `git config` can only add to the end."""
    text = ""
    for hook in hooks:
        quoted = re.sub(r'["\\]', r"\\\g<0>", hook.command)
        text += f'[hook "{hook.name}"]\n\tevent = {hook.event}\n\tcommand = "{quoted}"\n'
        if hook.is_parallel:
            text += "\tparallel = true\n"
    path = Path(repo.common_dir, "config").resolve()
    lock = path.with_name(f"{path.name}.lock")  # git's own lock, which is also the draft
    try:
        lock.touch(path.stat().st_mode & 0o777, exist_ok=False)
    except FileExistsError:
        raise VibeError(f"another git holds {lock}. Try again, or delete that file.") from None
    try:
        with lock.open("wb") as file:
            file.write(os.fsencode(text) + path.read_bytes().removeprefix(BOM_UTF8))
            file.flush()
            os.fsync(file.fileno())
        lock.replace(path)
    except OSError:
        lock.unlink()
        raise


def remove_hook(repo: Repository, name: str) -> None:
    repo.ask("config", "--local", "--remove-section", f"hook.{name}")


def unset(repo: Repository, key: str, value: str) -> None:
    repo.ask("config", "--local", "--fixed-value", "--unset-all", key, value)


def active_folder(repo: Repository) -> Path:
    """Where git looks for hook files now."""
    return Path(repo.root, repo.ask("rev-parse", "--git-path", "hooks") or "").resolve()


def hooks_paths(repo: Repository) -> list[str]:
    """Every value of `core.hooksPath`; the last one counts. An empty one turns hooks off."""
    values = repo.ask("config", "-z", "--type=path", "--get-all", "core.hooksPath") or ""
    return [value or os.devnull for value in values.split("\0")[:-1]]


def point_hooks_path(repo: Repository, folder: Path, included: str) -> None:
    """Set `core.hooksPath` to a folder in the git directory, through files named after `included`.

    The full path serves every work tree and every hook, while the repository stays in place.
    After a move a relative one takes over, which serves the main work tree.
    """
    git_dir = re.sub(r"[][*?\\]", r"\\\g<0>", Path(repo.common_dir).as_posix())
    relative = Path(".git", folder.relative_to(repo.common_dir))
    for pattern, file, path in (
        ("**/.git", f"{included}-moved", relative),
        (git_dir, included, folder),
        (f"{git_dir}/worktrees/", included, folder),
    ):
        place = os.path.join(repo.common_dir, file)
        repo.run("config", "--file", place, "core.hooksPath", path.as_posix())
        repo.run("config", "--local", f"includeIf.gitdir:{pattern}.path", file)


def remove_includes(repo: Repository, included: str) -> None:
    entries = repo.ask("config", "--local", "-z", "--get-regexp", r"^includeif\..*\.path$") or ""
    for entry in entries.split("\0"):
        key, _, value = entry.rpartition("\n")
        if value.startswith(included):
            unset(repo, key, value)


def work_trees(repo: Repository) -> list[Path]:
    """This one first."""
    records = (repo.ask("worktree", "list", "--porcelain") or "").split("\n\n")
    roots = [record.split("\n")[0].removeprefix("worktree ") for record in records]
    # A bare repository is listed too, and a submodule under its git directory's name.
    real = [root for root in roots if root and os.path.lexists(os.path.join(root, ".git"))]
    return list(dict.fromkeys(Path(root).resolve() for root in [repo.root, *real]))


def is_tracked(repo: Repository, path: str) -> bool:
    return bool(repo.ask("--literal-pathspecs", "ls-files", "--", path))


def tracked_links(repo: Repository, path: str) -> list[str]:
    """The links and submodules at or below `path`, in any letter case."""
    listing = repo.ask("ls-files", "-z", "--stage", "--", f":(top,icase,literal){path}") or ""
    rows = [row for row in listing.split("\0") if row.startswith(("120000", "160000"))]
    return [row.partition("\t")[2] for row in rows]


def is_ignored(repo: Repository, path: str) -> bool:
    return repo.ask("check-ignore", "--", path) is not None


def has_unstaged_changes(repo: Repository, path: str) -> bool:
    return repo.ask("diff", "--quiet", "--no-ext-diff", "--", path) is None
