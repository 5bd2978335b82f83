"""Puts our lines into the files of a hooks folder, and takes them out wherever they have got to."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.disk import write_atomically
from vibe_hooks.install.native import hook_text, kept_hooks
from vibe_hooks.install.native.hook_text import is_pre_commits, theirs_in
from vibe_hooks.install.scripts import (
    FIND_OWN_RUNNER,
    RUNNER,
    find_runner_at,
    text_of,
    write_script,
)
from vibe_hooks.installation import HOOK_IDS


def holds_us(path: Path) -> bool:
    return not path.is_symlink() and bool(hook_text.ours_in(text_of(path)))


def is_ours_alone(path: Path) -> bool:
    text = text_of(path)
    return holds_us(path) and not theirs_in(text) and not hook_text.runs_kept_hook(text)


def can_take_ours(path: Path) -> bool:
    """A link leads to a file that is not this folder's to change."""
    is_own_file = path.is_file() and not path.is_symlink() and path.stat().st_nlink == 1
    return is_own_file and os.access(path, os.X_OK) and hook_text.can_take_ours(text_of(path))


def _is_turned_off(path: Path) -> bool:
    """Whether the user's own hook, which has our lines, is no longer executable."""
    text = text_of(path)
    if hook_text.runs_kept_hook(text) or not theirs_in(text):
        return False
    return not os.access(path, os.X_OK)


def append_lines(path: Path, lines: str) -> None:
    write_script(path, text_of(path).removesuffix("\n") + "\n" + lines)


class HookFolder(NamedTuple):
    """A folder of hook files. `git_dir` is that of the one repository whose runner they start."""

    path: Path
    git_dir: Path | None = None

    @property
    def runner(self) -> Path:
        if self.git_dir:
            return self.git_dir / RUNNER
        return self.path / f".{RUNNER}"

    def is_ours_to_change(self) -> bool:
        """Whether it is this clone's alone, and no hook is a link to a file that we would edit."""
        if not (self.git_dir and self.path.is_relative_to(self.git_dir)):
            return False
        targets = {os.path.realpath(path) for path in self.path.glob("*") if path.is_symlink()}
        return not any(str(self.path / hook) in targets for hook in HOOK_IDS)

    def files_for(self, hook: str) -> list[Path]:
        """The hook's own file, and those that other tools may have renamed or moved it to."""
        patterns = (f"*{hook}*", f"*{hook}*/*", f"*/*{hook}*")
        return sorted({path for pattern in patterns for path in self.path.glob(pattern)})

    def reached(self, hook: str) -> list[Path]:
        """The hook's own file, and those that it appears to run, as it spells their names."""
        own = self.path / hook
        text = text_of(own)
        if is_pre_commits(text):
            return [own, self.path / f"{hook}.legacy"]
        script = hook_text.without_ours(text)
        others = [path for path in self.files_for(hook) if path != own]
        names = {path: path.relative_to(self.path).parts[0].replace(hook, "") for path in others}
        return [own, *(path for path in others if names[path] in script)]

    def holder(self, hook: str) -> Path | None:
        """The file with our lines that git runs, itself or through another."""
        return next(filter(holds_us, self.reached(hook)), None)

    def place(self, hook: str) -> list[str]:
        """Return what was done, a line each."""
        free = self.path / hook
        # pre-commit writes its script anew on each install, and keeps running `NAME.legacy`.
        if is_pre_commits(text_of(free)):
            free = self.path / f"{hook}.legacy"
        path = self.holder(hook) or free
        done = []
        for other in filter(holds_us, self.files_for(hook)):
            if other != path:
                done += self._take_out(hook, other)
        kept = kept_hooks.path_for(self.path, hook)
        if holds_us(path) and _is_turned_off(path):
            self._take_out(hook, path)
        text = text_of(path)
        if os.path.lexists(path) and not holds_us(path) and not can_take_ours(path):
            done += kept_hooks.keep(path, kept, self._script(hook, path, "", kept))
        else:
            to_run = None
            if hook_text.runs_kept_hook(text) and os.path.lexists(kept):
                to_run = kept
            if write_script(path, self._script(hook, path, text, to_run)):
                done.append(f"Added our lines to {path}.")
        kept_hooks.tidy(self.path)
        return done

    def _script(self, hook: str, path: Path, text: str, kept: Path | None) -> str:
        then = ""
        if kept:
            then = hook_text.kept_lines(self._shell_word(kept))
        elif hook == "pre-push" and not theirs_in(text):
            then = hook_text.lfs_lines()
        if not theirs_in(text):
            text = "#!/bin/sh\n"
            # pre-commit reads the line itself, and Windows has no /bin/sh to show it.
            if os.name == "nt" or path.suffix == ".legacy":
                text = "#!/usr/bin/env sh\n"
        find = FIND_OWN_RUNNER
        if self.git_dir is None:
            find = find_runner_at(self.runner)
        return hook_text.with_ours(text, hook_text.our_lines(hook, find, then))

    def _shell_word(self, path: Path) -> str:
        if self.git_dir and path.is_relative_to(self.git_dir):
            inner = path.relative_to(self.git_dir).as_posix()
            return f'"$(git rev-parse --git-common-dir)"/{shlex.quote(inner)}'
        return shlex.quote(path.as_posix())

    def remove(self, hook: str) -> list[str]:
        holders = filter(holds_us, self.files_for(hook))
        done = [line for path in holders for line in self._take_out(hook, path)]
        done += kept_hooks.give_up(self.path, hook)
        kept_hooks.tidy(self.path)
        return done

    def _take_out(self, hook: str, path: Path) -> list[str]:
        text, kept = text_of(path), kept_hooks.path_for(self.path, hook)
        rest, added = hook_text.without_ours(text), theirs_in(text)
        if hook_text.runs_kept_hook(text) and os.path.lexists(kept):
            if not added:
                kept.replace(path)
            elif can_take_ours(kept):
                append_lines(kept, added)
                kept.replace(path)
            else:  # the lines that were added are in another language than the hook
                first = kept.rename(path.with_name(f"{hook}.first"))
                call = f'{self._shell_word(first)} "$@" || exit\n'
                write_script(path, hook_text.with_ours(rest, call))
            return [f"Restored your {path}."]
        if added or self._would_be_missed(hook, path):
            write_atomically(str(path), os.fsencode(rest))
            return [f"Took our lines out of {path}."]
        path.unlink()
        return [f"Removed {path}."]

    def _would_be_missed(self, hook: str, path: Path) -> bool:
        """Whether a tool has renamed this file of ours, and runs it without looking first."""
        own, *wrapped = self.reached(hook)
        text = text_of(own)
        looks = is_pre_commits(text) or re.search(r"(\[|test) +(! +)?-[xfe] ", text)
        return path in wrapped and path.parent == self.path and not looks
