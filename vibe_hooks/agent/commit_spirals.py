"""The spiral warning for a commit that the agent has just made, whatever became of git's output."""

from __future__ import annotations

from vibe_hooks.git.log import list_commits
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.new_commit import NewCommit
from vibe_hooks.store.cache import HEADS, Cache
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.scene import Scene
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.attempts import Rewrite


def before_commit(scene: Scene) -> None:
    if scene.repo:
        head = scene.repo.commit_id("HEAD")
        with scene.memory as memory:
            memory.session["head"] = head


def after_commit(scene: Scene) -> str | None:
    repo = scene.repo
    head = repo and repo.commit_id("HEAD")
    if not repo or not head or repo.is_rebasing():
        return None
    with scene.memory as memory:
        # Without a look beforehand, only the command's success tells that it made this commit.
        before = memory.session.get("head", None if scene.event.exit_status == 0 else head)
        memory.session["head"] = head
    if head == before:
        return None
    texts = [_spiral_warning(scene, repo, head)]
    if scene.event.git_hooks_are_off:
        from vibe_hooks.agent.claims import committed_findings

        texts.append(committed_findings(repo, head, scene.settings.claims.skip_rules))
    elif "vibe-hooks: spiral" in scene.event.output:  # git's own hook has been heard
        return None
    return "\n\n".join(filter(None, texts))


def _spiral_warning(scene: Scene, repo: Repository, head: str) -> str | None:
    rule = scene.settings.spiral
    with Cache(repo, rule, create=True) as cache:
        due = [each for each in _rewrites(repo, rule, cache, head) if each["warn"]]
        mutes = Mutes(Journal.of(repo))
        due = [each for each in due if not mutes.covers(each["chain"])]
        with scene.memory as memory:
            agent = scene.event.subagent
            due = [r for r in due if memory.is_news(agent, r["path"], r["chain"]["attempts"][0])]
        return _warning(scene, repo, due, cache) if due else None


def _rewrites(repo: Repository, rule: SpiralSettings, cache: Cache, head: str) -> list[Rewrite]:
    """If git's own hook has taken the commit in, an amend must not be recorded again."""
    seen = cache.get(HEADS, ["head"]).get("head")
    if not seen or seen[0] != head:
        return NewCommit(repo).take_in(rule, cache, Journal.of(repo))
    reader = ChangeReader(repo, rule, cache)
    (commit,) = reader.fill(list(list_commits(repo, [head], 1)))
    return CatchUp(repo, rule, reader, cache, Journal.of(repo)).after(commit)[1]


def _warning(scene: Scene, repo: Repository, due: list[Rewrite], cache: Cache) -> str:
    from vibe_hooks.history.replay import earlier_spirals
    from vibe_hooks.render.warning import warning

    first = due[0].copy()
    first["repeat"] = False  # others may have had the full warning, but this agent has not
    earlier = earlier_spirals(repo, scene.settings.spiral, first["path"], first["chain"], cache)
    text = warning([first, *due[1:]], earlier, None)  # whether it is wrong is for the user to say
    with scene.memory as memory:
        headline = text.partition("\n")[0].removeprefix("vibe-hooks: ")
        memory.remember("spirals", f"{headline}, in commits.")
    return text
