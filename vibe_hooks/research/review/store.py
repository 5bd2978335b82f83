"""Keeps each review's key and progress in git's directory, where no commit can take it along."""

import json
import os
import random
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from vibe_hooks.disk import inside, make_private, real_path, write_atomically
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import read_text
from vibe_hooks.research.review.items import PacketItem
from vibe_hooks.store.folders import state_dir
from vibe_hooks.store.records import DAMAGE, read_as

PACKETS = ".vibe-check/reviews"
_KEY_FILE = re.compile(r"ENS-\d{8}-\d{3,9}(?:-[A-Z]{4})?\.json")


def unique_letters() -> str:
    """For a name that two branches must not both choose. Consonants spell no word."""
    return "".join(random.SystemRandom().choices("BCDFGHJKLMNPQRSTVWXZ", k=4))


@dataclass
class Review:
    """A blind review's key and answers, by label. `home` is its question's folder in `folder`."""

    id: str
    folder: str
    home: str
    attempt: int
    items: list[PacketItem]
    categories: dict[str, str]
    checklist: list[str]
    blind: dict[str, dict[str, Any]] = field(default_factory=dict)
    answer: dict[str, dict[str, Any]] = field(default_factory=dict)
    searched: list[str] = field(default_factory=list)
    equivalent: list[str] = field(default_factory=list)
    unfounded: list[str] = field(default_factory=list)
    v0_passed: bool | None = None
    j0_passed: bool | None = None

    @property
    def real(self) -> list[PacketItem]:
        return [item for item in self.items if item.claim]

    @property
    def seeded(self) -> list[PacketItem]:
        return [item for item in self.items if item.fault]

    @property
    def step(self) -> str:
        """The command that comes next, or how it ended."""
        if self.v0_passed is None and not self.blind:
            return "reveal"
        if self.v0_passed is None:
            return "score"
        if self.v0_passed and self.j0_passed is None:
            return "judge"
        if self.v0_passed and self.j0_passed:
            return "passed"
        return "failed"


class Reviews:
    """The reviews of one clone."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._folder = os.path.join(state_dir(repo), "reviews")

    def ids(self) -> list[str]:
        if not os.path.isdir(self._folder):
            return []
        names = os.listdir(self._folder)
        return sorted(name.removesuffix(".json") for name in names if _KEY_FILE.fullmatch(name))

    def all(self) -> list[Review]:
        """Oldest first."""
        return [self.load(name) for name in self.ids()]

    def of_project(self, folder: str) -> list[Review]:
        return [review for review in self.all() if review.folder == folder]

    def named_or_newest(self, name: str | None) -> Review:
        if not name and not self.ids():
            raise VibeError("there is no review yet. Run: vibe-hooks research review prepare")
        return self.load(name or self.ids()[-1])

    def load(self, name: str) -> Review:
        found = [known for known in self.ids() if f"{known}-".startswith(f"{name.upper()}-")]
        if len(found) != 1:
            raise VibeError(f"there is no review {name}. See: vibe-hooks research review list")
        path = os.path.join(self._folder, f"{found[0]}.json")
        stored = parse_json(read_text(path), path)
        try:
            return read_as(Review, stored)
        except DAMAGE:
            raise InputError(path, None, "not the key of a review", "Delete it.") from None

    def save(self, review: Review) -> None:
        content = json.dumps({"v": 1, **asdict(review)}, indent=1).encode()
        write_atomically(os.path.join(self._folder, f"{review.id}.json"), content, 0o600)

    def write_packet(self, review: Review, name: str, text: str) -> str:
        """Where a reviewer may read it, in a folder that ignores itself. Returns its path."""
        write_atomically(inside(self.repo.root, f"{PACKETS}/.gitignore"), b"*\n")
        self.close_packets()
        path = f"{PACKETS}/{review.id}/{name}"
        content = text.encode("utf-8", "backslashreplace")
        write_atomically(inside(self.repo.root, path), content, 0o600)
        return os.path.join(self.repo.root, path)

    def close_packets(self) -> None:
        """Let only the owner into their folder. Earlier releases left it open."""
        folder = os.path.join(self.repo.root, PACKETS)
        if os.path.isdir(folder) and real_path(folder) == os.path.join(
            real_path(self.repo.root), *PACKETS.split("/")
        ):
            make_private(folder)

    def planted(self) -> list[str]:
        """Every sentence that was invented for a packet."""
        return [text for review in self.all() for item in review.seeded for text in item.invented]


def ids_in_use(repo: Repository | None) -> list[str]:
    """Those of this clone's blind reviews, some of which have no report yet."""
    if repo is None:
        return []
    return Reviews(repo).ids()
