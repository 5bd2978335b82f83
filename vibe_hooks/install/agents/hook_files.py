"""Puts our entries into a client's JSON file of hooks, and takes them out, touching no others."""

import json
import re
from typing import Any

from vibe_hooks.adapters.setups import HookFile
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import line_of, parse_json
from vibe_hooks.install import excludes
from vibe_hooks.install.receipts import Receipts, put
from vibe_hooks.install.user_file import UserFile, mentions_us, newline_of

_OUR_COMMAND = re.compile(r"vibe[-_]hooks(\.exe)?['\"]? hook \w")
_OUR_LAUNCHER = "/vibe-hooks/bin"  # which a command that the user wrote does not name


class Hooks:
    """A client's file of hooks, as it is now."""

    def __init__(self, repo: Repository, wanted: HookFile) -> None:
        self._repo, self._wanted = repo, wanted
        self._file = UserFile(repo.root, wanted.path)
        self._settings = parse_json(self._file.text, wanted.path) if self._file.text.strip() else {}
        if not isinstance(self._settings, dict):
            raise self._refusal("not a JSON object")
        self._events = self._settings.get("hooks", {})
        if not isinstance(self._events, dict):
            raise self._refusal("`hooks` is not an object", "hooks")
        for event in wanted.entries:
            if not isinstance(self._events.get(event, []), list):
                raise self._refusal(f"`{event}` is not a list", "hooks", event)

    def _refusal(self, problem: str, *keys: str) -> InputError:
        return InputError(self._file.name, line_of(self._file.text, keys), problem, "Correct it.")

    def hooked(self) -> list[str]:
        """The events that call us."""
        return [event for event, entries in self._events.items() if _our_commands(entries)]

    def outdated(self) -> list[str]:
        """The events that lack us, or that call us as another release did."""
        events = dict.fromkeys([*self._wanted.entries, *self.hooked()])
        return [event for event in events if not self._is_current(event)]

    def _is_current(self, event: str) -> bool:
        found = _our_commands(self._events.get(event))
        is_by_hand = any(_OUR_LAUNCHER not in command for command in found)
        return is_by_hand or found == _our_commands([self._wanted.entries.get(event)])

    def install(self) -> bool:
        """Return whether that changed the file."""
        outdated = self.outdated()
        if not outdated:
            return False
        for event in outdated:
            self._take_out(event)
            if event in self._wanted.entries:
                self._events.setdefault(event, []).append(self._wanted.entries[event])
        self._settings = {**self._wanted.frame, **self._settings, "hooks": self._events}
        if self._wanted.is_personal:
            excludes.add(self._repo, self._wanted.path)
        return Receipts(self._repo).write(self._file.path, self._spelled())

    def clear(self) -> bool:
        """Take all of our entries out. Return whether there were any."""
        hooked = self.hooked()
        if not hooked:
            return False
        for event in hooked:
            self._take_out(event)
        if not self._events:
            del self._settings["hooks"]
        is_empty = self._settings in ({}, self._wanted.frame)
        put(self._file.path, None if is_empty else self._spelled())
        return True

    def _take_out(self, event: str) -> None:
        kept = []
        for entry in self._events.get(event, []):
            if not _our_commands([entry]):
                kept.append(entry)
            elif others := [each for each in _handlers(entry) if not _our_commands([each])]:
                kept.append(entry | {"hooks": others})
        if kept:
            self._events[event] = kept
        else:
            self._events.pop(event, None)

    def _spelled(self) -> bytes:
        like = self._file.text
        indent = re.search(r'^([ \t]++)"', like, re.MULTILINE)
        text = json.dumps(self._settings, indent=indent[1] if indent else 2, ensure_ascii=False)
        # Half of a surrogate pair can be read from JSON, but only written as an escape.
        text = text.encode(errors="backslashreplace").decode() + "\n"
        return self._file.encoded(text.replace("\n", newline_of(like)))


def take_out(repo: Repository, wanted: HookFile, *, whoever_added: bool) -> bool:
    """Return whether that changed the file."""
    if wanted.is_personal:
        excludes.remove(repo, wanted.path)
    if not mentions_us(repo.root, wanted.path):
        return False
    receipts, path = Receipts(repo), UserFile(repo.root, wanted.path).path
    is_known = receipts.knows(path)
    # What it held before we wrote it may be the entries that a teammate committed.
    restored = receipts.restore(path)
    cleared = (whoever_added or (is_known and not restored)) and Hooks(repo, wanted).clear()
    receipts.forget(path)
    return restored or cleared


def _handlers(entry: Any) -> list[Any]:
    """An entry is a handler, or a group that lists some under `hooks`."""
    listed = entry.get("hooks") if isinstance(entry, dict) else None
    return listed if isinstance(listed, list) else [entry]


def _our_commands(entries: Any) -> list[str]:
    handlers = [h for entry in entries for h in _handlers(entry)] if type(entries) is list else []
    values = (value for each in handlers if isinstance(each, dict) for value in each.values())
    return [value for value in values if isinstance(value, str) and _OUR_COMMAND.search(value)]
