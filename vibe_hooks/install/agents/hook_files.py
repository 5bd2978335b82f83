"""Puts our entries into a client's JSON file of hooks, and takes them out, touching no others."""

import re
from codecs import BOM_UTF8
from typing import Any

from vibe_hooks.adapters.commented_json import parse_commented, without_comments
from vibe_hooks.adapters.payloads import list_in
from vibe_hooks.adapters.setups import HookFile
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.install import excludes
from vibe_hooks.install.agents import json_edits
from vibe_hooks.install.receipts import Receipts, put
from vibe_hooks.install.user_file import UserFile, mentions_us, newline_of

_OUR_COMMAND = re.compile(r"vibe[-_]hooks(\.exe)?['\"]? hook \w")
_OUR_LAUNCHER = "/vibe-hooks/bin"  # which a command that the user wrote does not name


class Hooks:
    """A client's file of hooks, as it is now."""

    def __init__(self, repo: Repository, wanted: HookFile) -> None:
        self._repo, self._wanted = repo, wanted
        self._file = UserFile(repo.root, wanted.path)
        self._read(self._file.text)
        if not isinstance(self._settings, dict):
            raise self._refusal("not a JSON object")
        if not isinstance(self._events, dict):
            raise self._refusal("`hooks` is not an object", "hooks")
        for event in wanted.entries:
            if not isinstance(self._events.get(event, []), list):
                raise self._refusal(f"`{event}` is not a list", "hooks", event)

    def _read(self, text: str) -> None:
        self._text = text
        self._settings = parse_commented(text, self._wanted.path)

    @property
    def _events(self) -> Any:
        return self._settings.get("hooks", {})

    def _refusal(self, problem: str, *keys: str) -> InputError:
        line = json_edits.line_of(self._text, keys)
        return InputError(self._wanted.path, line, problem, "Correct it.")

    def check_form(self) -> None:
        """Raise if the client could not read the file as it is saved."""
        if self._text.strip() and not self._wanted.allows_comments:
            parse_json(self._text, self._wanted.path)
        start = self._file.encoded("{")
        if start == b"{" or (start == BOM_UTF8 + b"{" and self._wanted.allows_bom):
            return
        problem = "the agent cannot read it in this encoding"
        fix = "Save it as UTF-8 without a byte order mark."
        raise InputError(self._wanted.path, None, problem, fix)

    def hooked(self) -> list[str]:
        """The events that call us."""
        return [event for event in self._events if _our_commands(list_in(self._events, event))]

    def outdated(self) -> list[str]:
        """The events that lack us, or that call us as another release did."""
        events = dict.fromkeys([*self._wanted.entries, *self.hooked()])
        return [event for event in events if not self._is_current(event)]

    def _is_current(self, event: str) -> bool:
        found = _our_commands(list_in(self._events, event))
        is_by_hand = any(_OUR_LAUNCHER not in command for command in found)
        return is_by_hand or found == _our_commands([self._wanted.entries.get(event)])

    def install(self) -> bool:
        """Return whether that changed the file."""
        outdated = self.outdated()
        if not outdated:
            return False
        if not without_comments(self._text).strip():
            newline = newline_of(self._text)
            self._read(f"{self._text}{newline}{{}}{newline}".lstrip())
        for key, value in {**self._wanted.frame, "hooks": {}}.items():
            if key not in self._settings:
                self._read(json_edits.add(self._text, [], value, key))
        for event in outdated:
            self._replace(event)
        if self._wanted.is_personal:
            excludes.add(self._repo, self._wanted.path)
        return Receipts(self._repo).write(self._file.path, self._file.encoded(self._text))

    def _replace(self, event: str) -> None:
        self._take_out(event)
        entry = self._wanted.entries.get(event)
        if entry is None:
            self._remove_if_empty("hooks", event)
        elif event in self._events:
            self._read(json_edits.add(self._text, ["hooks", event], entry))
        else:
            self._read(json_edits.add(self._text, ["hooks"], [entry], event))

    def clear(self) -> bool:
        """Take all of our entries out. Return whether there were any."""
        hooked = self.hooked()
        if not hooked:
            return False
        for event in hooked:
            self._take_out(event)
            self._remove_if_empty("hooks", event)
        self._remove_if_empty("hooks")
        has_comments = without_comments(self._text) != self._text
        if self._settings in ({}, self._wanted.frame) and not (has_comments or self._file.is_link):
            put(self._file.path, None)
        else:
            put(self._file.path, self._file.encoded(self._text))
        return True

    def _take_out(self, event: str) -> None:
        """From the end, so that the places of the rest hold."""
        for number, entry in reversed(list(enumerate(list_in(self._events, event)))):
            handlers = _handlers(entry)
            ours = [place for place, handler in enumerate(handlers) if _our_commands([handler])]
            if ours and len(ours) == len(handlers):
                self._remove("hooks", event, number)
                continue
            for place in reversed(ours):
                self._remove("hooks", event, number, "hooks", place)

    def _remove(self, *path: str | int) -> None:
        self._read(json_edits.remove(self._text, path))

    def _remove_if_empty(self, *path: str) -> None:
        if json_edits.is_empty(self._text, path):
            self._remove(*path)


def take_out(repo: Repository, wanted: HookFile, *, whoever_added: bool) -> bool:
    """Return whether that changed the file."""
    if wanted.is_personal:
        excludes.remove(repo, wanted.path)
    if not mentions_us(repo.root, wanted.path):
        return False
    receipts, path = Receipts(repo), UserFile(repo.root, wanted.path).path
    is_known = receipts.knows(path)
    changed = receipts.restore(path)
    # What it held before we wrote it may be the entries that a teammate committed.
    if whoever_added or (is_known and not changed):
        changed |= Hooks(repo, wanted).clear()
    receipts.forget(path)
    return changed


def _handlers(entry: Any) -> list[Any]:
    """An entry is a handler, or a group that lists some under `hooks`."""
    return list_in(entry, "hooks") or [entry]


def _our_commands(entries: list[Any]) -> list[str]:
    commands = []
    for entry in entries:
        for handler in _handlers(entry):
            if isinstance(handler, dict):
                commands += [value for value in handler.values() if _calls_us(value)]
    return commands


def _calls_us(value: object) -> bool:
    return isinstance(value, str) and bool(_OUR_COMMAND.search(value))
