"""Reads `.pre-commit-config.yaml`, and adds our entries to its text or takes them out."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import line_of, parse_yaml
from vibe_hooks.install import launcher
from vibe_hooks.install.precommit import yaml_edits
from vibe_hooks.install.precommit.origin import Origin
from vibe_hooks.installation import HOOK_IDS

CONFIG = ".pre-commit-config.yaml"
INSTALL_TYPES = "default_install_hook_types"
DEFAULT_STAGES = "default_stages"
_STAGES = {hook_id: hook for hook, hook_id in HOOK_IDS.items()} | {"vibe-report": "manual"}
# Our entry has a colleague's pre-commit take the pre-push file. Git LFS then adds no hook, and
# without vibe-hooks nothing else would upload its files.
_UPLOAD_FOR_LFS = (
    "{ at=$(git rev-parse --git-common-dir); "
    'test ! -d "$at"/lfs || ! command -v git-lfs >/dev/null || '
    'grep -qs "lfs pre-push" "$at"/hooks/pre-push* || '
    'git lfs push "$PRE_COMMIT_REMOTE_NAME" "$PRE_COMMIT_LOCAL_BRANCH"; exit; }'
)


class ListedHook(NamedTuple):
    """A hook in the config. It is at `repo_at` in `repos`, and there at `hook_at` in `hooks`."""

    repo_at: int
    hook_at: int
    repo: dict[str, Any]
    fields: dict[str, Any]

    @property
    def is_ours(self) -> bool:
        return self.fields["id"] in _STAGES

    @property
    def is_local(self) -> bool:
        return bool(self.repo.get("repo") == "local")

    @property
    def system_command(self) -> str:
        """What it runs, if that is a program which pre-commit does not install."""
        if self.fields.get("language") not in ("system", "unsupported"):
            return ""
        return str(self.fields.get("entry", ""))

    @property
    def is_from_install(self) -> bool:
        """An entry that the user wrote does not name our launcher."""
        return self.is_ours and "/vibe-hooks/bin" in self.system_command

    @property
    def is_outdated(self) -> bool:
        """Whether another release wrote it, with another command."""
        if not self.is_from_install:
            return False
        return bool(self.system_command != _local_hook(self.fields["id"])["entry"])


class Config:
    """The config's text and values. Each edit is parsed again, and checked."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.values: dict[str, Any] = _checked(text)

    def entries(self) -> Iterator[ListedHook]:
        for repo_at, repo in enumerate(self.values.get("repos") or []):
            for hook_at, fields in enumerate(repo["hooks"]):
                yield ListedHook(repo_at, hook_at, repo, fields)

    def entries_for(self, hook: str) -> list[ListedHook]:
        return [entry for entry in self.entries() if entry.fields["id"] == HOOK_IDS[hook]]

    def our_hooks(self) -> list[str]:
        """Git's names for the hooks of ours that it lists."""
        return [hook for hook in HOOK_IDS if self.entries_for(hook)]

    def has_other_hooks(self) -> bool:
        return any(not entry.is_ours for entry in self.entries())

    def install_types(self) -> list[str]:
        return list(self.values.get(INSTALL_TYPES, ["pre-commit"]) or [])

    def add_ours(self, origin: Origin | None, installed: Sequence[str], *, replace: bool) -> None:
        """`installed` are the stages that run now; the user's other hooks stay in just those."""
        if "repos" not in self.values:
            if self.text and not self.text.endswith("\n"):
                self.text += "\n"
            self.text += "repos:\n"
            self.values = _checked(self.text)
        ours = [entry for entry in self.entries() if entry.is_ours]
        ids = list(dict.fromkeys(entry.fields["id"] for entry in ours)) or list(_STAGES)
        outdated = any(entry.is_outdated for entry in ours)
        if outdated and not replace:
            origin = None  # they stay local
        wanted = _repo_entry(origin, ids)
        moved = any(e.repo.get(key) != wanted.get(key) for e in ours for key in ("repo", "rev"))
        if not ours or outdated or (replace and moved):
            self.remove_ours()
            self._append(["repos"], wanted)
        for_us = {_STAGES[entry.fields["id"]] for entry in ours}
        self._set_stages([stage for stage in installed if stage not in for_us])

    def _set_stages(self, installed: Sequence[str]) -> None:
        types = self.install_types()
        missing = [hook for hook in self.our_hooks() if hook not in types]
        if INSTALL_TYPES not in self.values:
            self._insert(INSTALL_TYPES, types + missing)
        else:
            for hook in missing:
                self._append([INSTALL_TYPES], hook)
        if DEFAULT_STAGES not in self.values and missing:
            stages = ["pre-commit", *types, *installed]
            # `--hook-stage manual` runs the hooks that name no stage, and CI may rely on that.
            if self.has_other_hooks():
                stages.append("manual")
            self._insert(DEFAULT_STAGES, list(dict.fromkeys(stages)))

    def remove_ours(self) -> None:
        while entry := next((entry for entry in self.entries() if entry.is_ours), None):
            if all(fields["id"] in _STAGES for fields in entry.repo["hooks"]):
                self._remove(["repos", entry.repo_at])
            else:
                self._remove(["repos", entry.repo_at, "hooks", entry.hook_at])

    def remove_stages(self, original: "Config") -> None:
        """Take out the stages that we added to `original`, unless a hook now asks for them."""
        asked = str([entry.fields.get("stages") for entry in self.entries()])
        for hook in HOOK_IDS:
            unused = hook not in original.install_types() and hook not in asked
            if unused and hook in self.install_types():
                self._remove([INSTALL_TYPES, self.install_types().index(hook)])
        if self.install_types() != original.install_types():
            return
        for key in (INSTALL_TYPES, DEFAULT_STAGES):
            if key in self.values and key not in original.values:
                self._remove([key])

    def _append(self, path: list[str], value: Any) -> None:
        expected = self.values | {path[0]: [*(self.values[path[0]] or []), value]}
        self._edit(expected, yaml_edits.append_item, path, value)

    def _insert(self, key: str, value: Any) -> None:
        self._edit(self.values | {key: value}, yaml_edits.insert_key, "repos", key, value)

    def _remove(self, path: list[str | int]) -> None:
        expected = copy.deepcopy(self.values)
        parent: Any = expected
        for step in path[:-1]:
            parent = parent[step]
        del parent[path[-1]]
        self._edit(expected, yaml_edits.remove, path)

    def _edit(self, expected: dict[str, Any], edit: Any, *arguments: Any) -> None:
        try:
            text = edit(self.text, *arguments)
            if parse_yaml(text, CONFIG) == expected:
                self.text, self.values = text, expected
                return
        except (yaml_edits.UneditableError, InputError):
            pass
        if "\r" in self.text.replace("\r\n", ""):
            raise InputError(CONFIG, None, "has lines that end in CR alone", "Save it with LF.")
        fix = "Spell out its `repos` and stages without aliases, or edit it by hand."
        raise InputError(CONFIG, None, "cannot be edited without changing its meaning", fix)


def _checked(text: str) -> dict[str, Any]:
    def refuse(problem: str, *path: str | int) -> InputError:
        fix = "Correct it; `pre-commit validate-config` tells more."
        return InputError(CONFIG, line_of(text, path), problem, fix)

    values = parse_yaml(text, CONFIG)
    if not isinstance(values, dict | None):
        raise refuse("not a mapping with `repos`")
    values = values or {}
    for key, kind, plural in (
        ("repos", dict, "repositories"),
        (INSTALL_TYPES, str, "stages"),
        (DEFAULT_STAGES, str, "stages"),
    ):
        items = values.get(key)
        if not isinstance(items, list | None) or not all(isinstance(x, kind) for x in items or []):
            raise refuse(f"`{key}` is not a list of {plural}", key)
    for at, repo in enumerate(values.get("repos") or []):
        hooks = repo.get("hooks")
        if not isinstance(hooks, list) or not all(map(_has_id, hooks)):
            raise refuse("a repository needs `hooks`, each with an `id`", "repos", at)
    return values


def _has_id(hook: object) -> bool:
    return isinstance(hook, dict) and isinstance(hook.get("id"), str)


def _repo_entry(origin: Origin | None, ids: Sequence[str]) -> dict[str, Any]:
    if origin is None:
        return {"repo": "local", "hooks": [_local_hook(hook_id) for hook_id in ids]}
    return {"repo": origin.url, "rev": origin.revision, "hooks": [{"id": name} for name in ids]}


def _local_hook(hook_id: str) -> dict[str, Any]:
    """As in the manifest, but it starts the installed copy."""
    stage = _STAGES[hook_id]
    arguments = {
        "post-commit": "hook post-commit || true",
        "prepare-commit-msg": 'hook prepare-commit-msg "$@" || true',
        "pre-push": "hook pre-push",
        "manual": "report",
    }[stage]
    otherwise = "exit 0"
    if stage == "pre-push":
        otherwise = _UPLOAD_FOR_LFS
    fields = {
        "id": hook_id,
        "name": hook_id.replace("vibe-", "vibe-hooks "),
        "entry": f"sh -c '{launcher.shell_command(arguments, otherwise)}' --",
        "language": "system",
        "stages": [stage],
        "always_run": True,
        "pass_filenames": stage == "prepare-commit-msg",
    }
    if stage == "manual":
        fields["verbose"] = True
    return fields
