"""An event with its surroundings, each looked up when it is first needed."""

from __future__ import annotations

import os
from functools import cached_property

from vibe_hooks.disk import is_below, real_path
from vibe_hooks.errors import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.memory import Memory
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.research.project import Project
    from vibe_hooks.settings import Settings
    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.failures.checks import RunResult
    from vibe_hooks.signals.shell import Command


class HookContext:
    """An event, and the repository, settings and research project that it is about."""

    def __init__(self, event: AgentEvent) -> None:
        self.event = event
        self.cwd = real_path(event.cwd)
        #: The real paths of the files that an editing tool names.
        self.files = [real_path(os.path.join(self.cwd, path)) for path in event.paths]

    @cached_property
    def repo(self) -> Repository | None:
        """The one that the agent is in now, which need not be the one where it started."""
        from vibe_hooks.git.nearby import repository_around

        try:
            repo = repository_around(self.cwd)
        except GitError:
            return None
        if repo.bare:
            return None
        return repo

    @cached_property
    def top(self) -> str:
        """The top of the work tree. Without one, of the research project or the agent's folder."""
        if self.repo:
            return real_path(self.repo.root)
        from vibe_hooks.agent import places

        project = places.nearest_project(self.cwd, os.path.splitdrive(self.cwd)[0] + os.sep)
        if project:
            return os.path.dirname(project)
        return self.cwd

    @cached_property
    def settings(self) -> Settings:
        from vibe_hooks.settings import read_settings
        from vibe_hooks.store.parsed_settings import hook_settings

        if self.repo:
            settings, _problems = hook_settings(self.repo)
        else:
            settings, _problems = read_settings(self.top)
        return settings

    @cached_property
    def memory(self) -> Memory:
        from vibe_hooks.agent.memory import Memory

        return Memory(self.repo, self.event.session)

    @cached_property
    def commands(self) -> list[Command]:
        if not self.event.command:
            return []
        from vibe_hooks.signals.shell import split_commands

        return split_commands(self.event.command, powershell=self.event.powershell)

    @cached_property
    def result(self) -> RunResult | None:
        """How the event's command ended, if it ran a program that does more than look around."""
        if not self.commands:
            return None
        from vibe_hooks.signals.failures.checks import result_of

        return result_of(self.event, self.commands)

    def runs_git(self, subcommand: str) -> bool:
        if subcommand not in self.event.command:  # spares most lines the splitting
            return False
        return any(c.program == "git" and c.subcommand[:1] == [subcommand] for c in self.commands)

    @cached_property
    def written(self) -> list[str]:
        """The paths that the tool writes to, as far as its arguments show. Links are unresolved."""
        if self.commands:
            from vibe_hooks.signals.shell_writes import written_paths

            return written_paths(self.commands, self.cwd)
        return [os.path.normpath(os.path.join(self.cwd, path)) for path in self.event.paths]

    @cached_property
    def project(self) -> str | None:
        """The research folder that the event is about."""
        from vibe_hooks.agent import places

        named = [path for path in self.files or self.written if places.in_project(path)]
        paths = named or self.files
        if paths:
            return places.nearest_project(os.path.dirname(paths[0]), self.top)
        return places.nearest_project(self.cwd, self.top)

    @cached_property
    def projects(self) -> list[Project]:
        """Those that a command run in the agent's folder would be about; none without git.

        The work tree is searched once a session. Later ones are known by the agent's steps in them.
        """
        if not self.repo:
            return []
        with self.memory as memory:
            found, visited = memory.projects, list(memory.ledgers)
        if found == [] and not (visited or self.project):
            return []
        from vibe_hooks.git.work_tree import WorkTree
        from vibe_hooks.research.project import Project, find_projects, projects_near

        tree = WorkTree(self.top, self.repo)
        if found is None:
            found = [project.folder for project in find_projects(tree)]
            with self.memory as memory:
                memory.projects = found
        folders = {*found, *(self.relative(path) for path in [*visited, self.project] if path)}
        projects = [Project(tree, folder) for folder in sorted(filter(None, folders), key=len)]
        here = self.relative(self.cwd)
        if here is None or here == ".":
            here = ""
        return projects_near(projects, here)

    def relative(self, path: str) -> str | None:
        """Git's name for a real path; None if it is outside the work tree."""
        if not is_below(path, self.top):
            return None
        name = os.path.relpath(path, self.top).replace(os.sep, "/")
        if ".git" in name.split("/"):
            return None
        return name
