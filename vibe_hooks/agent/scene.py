"""An event with its surroundings, each looked up when it is first needed."""

from __future__ import annotations

import os
from functools import cached_property

from vibe_hooks.agent import places
from vibe_hooks.agent.memory import Memory
from vibe_hooks.agent.protocol import EDIT_TOOLS, SHELL_TOOLS
from vibe_hooks.errors import GitError
from vibe_hooks.git.repository import Repository
from vibe_hooks.settings import Settings, read_settings
from vibe_hooks.store.parsed_settings import hook_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.protocol import Event
    from vibe_hooks.agent.shell import Command


class Scene:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.cwd = os.path.realpath(event.cwd)

    @cached_property
    def repo(self) -> Repository | None:
        """The one that the agent is in now, which need not be the one where it started."""
        try:
            repo = Repository.discover(self.cwd)
        except GitError:
            return None
        return None if repo.bare else repo

    @cached_property
    def top(self) -> str:
        """The top of the work tree. Without one, of the research project or the agent's folder."""
        if self.repo:
            return os.path.realpath(self.repo.root)
        project = places.nearest_project(self.cwd, os.path.splitdrive(self.cwd)[0] + os.sep)
        return os.path.dirname(project) if project else self.cwd

    @cached_property
    def settings(self) -> Settings:
        return (hook_settings(self.repo) if self.repo else read_settings(self.top))[0]

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.repo, self.event.session)

    @cached_property
    def file(self) -> str | None:
        """The real path of the file that an editing tool names."""
        if self.event.tool not in EDIT_TOOLS or not self.event.file:
            return None
        return os.path.realpath(os.path.join(self.cwd, self.event.file))

    @cached_property
    def commands(self) -> list[Command]:
        if self.event.tool not in SHELL_TOOLS:
            return []
        from vibe_hooks.agent.shell import split_commands

        return split_commands(self.event.command, powershell=self.event.tool == "PowerShell")

    @cached_property
    def written(self) -> list[str]:
        """The paths that the tool writes to, as far as its arguments show. Links are unresolved."""
        if self.commands:
            from vibe_hooks.agent.shell_writes import written_paths

            return written_paths(self.commands, self.cwd)
        return [os.path.normpath(os.path.join(self.cwd, self.event.file))] if self.file else []

    @cached_property
    def project(self) -> str | None:
        """The research folder that the event is about."""
        paths = [self.file] if self.file else [p for p in self.written if places.in_project(p)]
        return places.nearest_project(os.path.dirname(paths[0]) if paths else self.cwd, self.top)

    def relative(self, path: str) -> str | None:
        """Git's name for a real path; None if it is outside the work tree."""
        if not places.is_below(path, self.top):
            return None
        name = os.path.relpath(path, self.top).replace(os.sep, "/")
        return None if ".git" in name.split("/") else name
