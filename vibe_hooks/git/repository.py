"""Finds a repository and runs git in it."""

from __future__ import annotations

import os

from vibe_hooks.disk import real_path
from vibe_hooks.errors import GitError, NoRepositoryError
from vibe_hooks.git.process import Process, environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_NAMING = ("GIT_DIR", "GIT_WORK_TREE")


def decode(raw: bytes) -> str:
    """Git's bytes as text. Paths that are not UTF-8 survive the way back."""
    return raw.decode("utf-8", "surrogateescape")


def as_lines(names: Iterable[str]) -> bytes:
    """For git's `--stdin`."""
    return "".join(f"{name}\n" for name in names).encode("utf-8", "surrogateescape")


def literally(*paths: str) -> list[str]:
    """The end of a command that is about these files, whatever characters their names hold."""
    return ["--", *(f":(top,literal){path}" for path in paths)]


def ids_in(folder: str, name: str) -> list[str]:
    """The commits in one of git's own files; none if it is missing."""
    try:
        with open(os.path.join(folder, name), encoding="ascii") as file:
            return file.read().split()
    except FileNotFoundError:
        return []


class Repository:
    """A git repository. `root` is the top of its work tree or, if it is bare, its git directory."""

    def __init__(self, root: str, git_dir: str, common_dir: str, env: dict[str, str]) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir
        self._env = env

    @classmethod
    def discover(cls, folder: str = ".", *, in_hook: bool = False) -> Repository:
        """The one that git would use in `folder`. Only a hook takes the index that git names."""
        named = {
            name: os.path.abspath(os.environ[name]) for name in _NAMING if os.environ.get(name)
        }
        env = environment(in_hook=in_hook) | named
        repo = cls._locate(folder, env)
        if not named or repo.bare:
            return repo
        if "GIT_WORK_TREE" not in named and not os.path.lexists(os.path.join(repo.root, ".git")):
            # Git exports GIT_DIR alone in a linked work tree, then takes any folder for the top.
            try:
                around = cls.at(folder)
            except GitError:
                around = repo
            if around.git_dir == repo.git_dir:
                repo.root = around.root
        env |= {"GIT_DIR": repo.git_dir, "GIT_WORK_TREE": repo.root}
        return repo

    @classmethod
    def at(cls, folder: str) -> Repository:
        """The one around `folder`, whichever other one git's variables name."""
        return cls._locate(folder, environment(in_hook=False))

    @classmethod
    def _locate(cls, folder: str, env: dict[str, str]) -> Repository:
        options = ["--git-dir", "--git-common-dir", "--show-toplevel"]

        def locate(*wanted: str) -> str:
            args = ["rev-parse", "--path-format=absolute", *wanted]
            return os.fsdecode(Process(folder, args, env).output()).removesuffix("\n")

        try:
            found = locate(*options).split("\n")
        except GitError as error:
            if "not a git repository" in str(error):
                raise NoRepositoryError(
                    f"{os.path.abspath(folder)} is not in a git repository. "
                    "Go to one, or name it with -C PATH."
                ) from None
            if "work tree" not in str(error):
                raise
            found = [locate(option) for option in (*options[:2], options[0])]
        if found[0].startswith("--path-format"):
            raise GitError("git is too old. Install version 2.31 or newer.")
        if len(found) != len(options):  # a line break in a folder's name
            found = [locate(option) for option in options]
        git_dir, common_dir, root = map(os.path.normpath, found)
        return cls(root, git_dir, common_dir, env)

    @property
    def work_tree_name(self) -> str:
        """Git's own name for this work tree, which survives a move. The main one is `.`."""
        return os.path.relpath(self.git_dir, self.common_dir).replace(os.sep, "/")

    @property
    def bare(self) -> bool:
        return self.root == self.git_dir

    def start(self, *args: str, stdin: bytes = b"") -> Process:
        return Process(self.root, args, self._env, stdin)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        """Git's output; `GitError` if it fails."""
        return self.start(*args, stdin=stdin).output()

    def rows(self, command: str, *args: str, stdin: bytes = b"") -> list[str]:
        """The entries of a listing that takes `-z`."""
        return decode(self.run(command, "-z", *args, stdin=stdin)).split("\0")[:-1]

    def ask(self, *args: str) -> str | None:
        """Git's answer without the last line break; None if it has none."""
        process = self.start(*args)
        answer = process.stdout.read()
        if process.close():
            return None
        return decode(answer).removesuffix("\n")

    def commit_id(self, revision: str) -> str | None:
        """The full id of the commit that a branch, tag or abbreviation names."""
        found = self.ask("rev-parse", "-q", "--verify", "--end-of-options", revision)
        return found and self.ask("rev-parse", "-q", "--verify", found + "^{commit}")

    def is_ancestor(self, commit: str, of: str = "HEAD") -> bool:
        return self.ask("merge-base", "--is-ancestor", "--end-of-options", commit, of) is not None

    def config(self, key: str) -> str | None:
        return self.ask("config", "--get", key)

    def own_email(self) -> str | None:
        """The address that the user's next commit would carry, mailmapped, in lower case."""
        ident = self.ask("var", "GIT_AUTHOR_IDENT")
        return ident and self.mapped_email(ident[: ident.rindex(">") + 1])

    def mapped_email(self, contact: str) -> str:
        """The canonical address of `email` or `Name <email>`, in lower case."""
        if not contact.endswith(">"):
            contact = f"<{contact}>"
        mapped = self.ask("check-mailmap", "--", contact) or contact
        return mapped.rpartition("<")[2].removesuffix(">").lower()

    def shallow_boundary(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks; empty if history is whole."""
        return frozenset(ids_in(self.common_dir, "shallow"))

    def is_rebasing(self) -> bool:
        folders = ("rebase-merge", "rebase-apply")
        return any(os.path.isdir(os.path.join(self.git_dir, name)) for name in folders)

    def relative(self, path: str, folder: str = ".") -> str | None:
        """Git's name for a path given from `folder`; None if it is outside the work tree."""
        parent, name = os.path.split(os.path.abspath(os.path.join(folder, path)))
        full = os.path.join(real_path(parent), name)
        if not os.path.islink(full):  # git tracks a link itself, and not what it leads to
            full = real_path(full)
        top = real_path(self.root)
        if full != top and not full.startswith(os.path.join(top, "")):
            return None
        return os.path.relpath(full, top).replace(os.sep, "/")
