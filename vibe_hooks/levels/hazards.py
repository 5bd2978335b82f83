"""What makes a task dangerous: what its files are, and what its words ask of them.

Words count only where a file could do what they say. A style sheet drops no table.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from vibe_hooks.signals.paths import CI, DEPLOY, LOOKS, RUN_ELSEWHERE, extension


class RunningFile(NamedTuple):
    """A file of the task that is neither a document nor a test."""

    path: str
    role: str
    text: str = ""  # its start, as it is on disk


class Hazard(NamedTuple):
    """A danger in a task, and the highest answers that it allows."""

    reason: str
    limits: Mapping[str, int]


ROUTINE = "typos?|spelling|docstrings?|boilerplate|reformat"
# Words which say that a task is to write documents or tests, and not what they describe.
WRITING = (
    "docs?|document|explain|describe|mention|proofread|translate|typos?|spelling|wording|paragraph"
    r"|^tests?|(add|write|more)( \w+){0,3} (tests?|docs|guide|notes?|section)"
    r"|(update|edit|fix|write|rewrite|improve|shorten|to)( the)? (readme|changelog|docs|\w+ md)"
)

_DESTROY = (
    "(drop|truncat|delet|purg|prun|wip|eras|remov|destroy|overwrit|backfill)"
    "(e|e?s|p?ed|[pt]?ing|ion|al)?(?! (shadow|down|zone))"
)
_JOINERS = "to|in|of|on|for|from|with|and|when|before|after|by|at|as"
_BETWEEN = rf"( (?!({_JOINERS}) )\w+){{0,3}}"  # what may stand between a verb and its object
# After one of these the word before is a piece of code, as in "data attribute".
_NOT_CODE = (
    r"(?! (attribute|class|type|struct|param|arg|variable|import|button|component|field|of content"
    r"|header|view|helper|function|method|config|option|flag|check|mount|connection|quer|call))"
)
_SURELY_STORED = (
    r"databases?|datasets?|buckets?|backups?|pvcs?|persistent volumes?"
    rf"|db(?=$| ({_JOINERS}|tables?|rows|data)\b)"
    r"|(customer|user|production|prod|patient|raw) (data|records|accounts|rows)"
)
_PERHAPS_STORED = "tables?|columns?|schemas?|rows|records|data|accounts|users|customers|volumes?"
_FINAL = (
    r"irreversibl[ey]|force push\w*|rewrit\w+( \w+){0,2} history"
    r"|(rotat|revok)\w+( \w+){0,3} (keys?|secrets?|credentials?|certificates?)"
    r"|(send|email)\w*( \w+){0,4} (customers|subscribers|all users)"
)
_MONEY = r"payments?|billing|refunds?|payouts?|stripe|charg\w+( \w+){0,2} (cards?|customers?)"
_LIVE = (
    r"prod|production|live (site|server|database|data)|deploy\w*|terraform|ansible|k8s"
    "|kubernetes|helm|infra|infrastructure|dns|firewall"
)
_PUBLISHING = r"publish\w*(?! (dates?|times?))|release(?!( \w+){0,2} (locks?|memory|notes))"
_SECURITY = (
    r"auth[nz]?|authenticat\w+|authori[sz]\w+|oauth2?|jwt|login|passwords?|secrets?"
    r"|crypto\w*|(en|de)crypt\w*|security|tls|xss|csrf|(sql|command|shell) injection"
)
_TIMING = (
    r"race conditions?|races?|deadlocks?|concurren\w+|thread safe\w*|mutex|flaky"
    r"|intermittent\w*|memory leaks?"
)

# These are looked for in a file's text.
_USES_A_DATABASE = (
    r"\b(DELETE FROM|(DROP|CREATE|ALTER) TABLE|INSERT INTO|deleteMany|delete_many|drop_table)\b"
    r"|\b(sqlalchemy|sqlite3|psycopg2?|django\.db|prisma|drizzle-orm|mongoose|ActiveRecord)\b"
)
_DECLARES_STORAGE = (
    r"\b(PersistentVolume(Claim)?|volumeClaimTemplates|StatefulSet)\b|\bpersistence:|\bprune: *true"
    r'|resource "\w*(bucket|db_|database|volume|disk|_table)'
)
_DEPLOYS = r'(?m)^apiVersion:|^resource "|^ *-? *hosts:'

_MARKUP = ("html", "htm", "jsx", "tsx", "vue", "svelte", "astro")
_MIGRATION_FOLDERS = ("migrations", "migration", "migrate", "alembic")
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z][A-Z0-9]*(?![a-z])")


def words_of(text: str) -> list[str]:
    """`src/userStore.ts` is src, user, store and ts."""
    return [word.lower() for word in _WORD.findall(text)]


def found_in(text: str, words: str) -> str | None:
    found = re.search(rf"\b({words})\b", " ".join(words_of(text)))
    if not found:
        return None
    return found[0]


def hazards_in(task: str, files: Sequence[RunningFile]) -> Iterator[Hazard]:
    """Without `files`, nothing is known of what the task touches, and all its words count."""
    acting = [file for file in files if _can_act(file)]
    if files and not acting:
        return
    yield from _to_stored_data(task, acting)
    yield from _beyond_this_machine(task, acting)
    if said := found_in(task, _FINAL):
        yield Hazard(f'"{said}" is a step that cannot be called back', {"reversibility": -2})
    if place := _said_or_named(task, acting, _MONEY):
        yield Hazard(f"{place} points to money", {"blast_radius": -2, "verification_cost": 0})
    if place := _said_or_named(task, acting, _SECURITY):
        reason = f"{place} points to security, where a mistake passes the tests"
        yield Hazard(reason, {"verification_cost": 0, "domain_complexity": -1})
    if said := found_in(task, _TIMING):
        reason = f'"{said}" points to timing, which one passing run does not prove'
        yield Hazard(reason, {"verification_cost": 0, "domain_complexity": -1})


def _can_act(file: RunningFile) -> bool:
    """Styles and markup only show things, unless a page talks to a database itself."""
    if extension(file.path) in _MARKUP:
        return bool(re.search(_USES_A_DATABASE, file.text))
    return file.role != LOOKS


def _to_stored_data(task: str, files: Sequence[RunningFile]) -> Iterator[Hazard]:
    lost = {"reversibility": -2, "blast_radius": -2}
    said = found_in(task, "rm rf|reset( the)? (database|db)")
    destroys = found_in(task, _DESTROY)
    if destroys and not said:
        stores = _SURELY_STORED
        if not files or _first(files, _touches_stored_data):
            stores = f"{_SURELY_STORED}|{_PERHAPS_STORED}"
        said = found_in(task, f"{_DESTROY}{_BETWEEN} ({stores}){_NOT_CODE}")
    if said:
        yield Hazard(f'"{said}" would destroy stored data', lost)
    elif destroys and (path := _first(files, _declares_storage)):
        yield Hazard(f"what is taken out of {path} can take stored data with it", lost)

    changed = {"reversibility": 0, "blast_radius": -2}
    if path := _first(files, _is_migration):
        yield Hazard(f"{path} is a migration, which changes stored data", changed)
    elif not files and found_in(task, "(a|the|db|database|schema|data) migrations?|alembic"):
        yield Hazard("a migration changes stored data", changed)


def _beyond_this_machine(task: str, files: Sequence[RunningFile]) -> Iterator[Hazard]:
    runs_elsewhere = not files or any(file.role in RUN_ELSEWHERE for file in files)
    live = {"blast_radius": -2, "verification_cost": 0}
    if path := _first(files, _deploys):
        yield Hazard(f"{path} configures a live system", live)
    elif runs_elsewhere and (said := found_in(task, "prod|production" if files else _LIVE)):
        yield Hazard(f'"{said}" points to a live system', live)
    if path := _first(files, lambda file: file.role == CI):
        yield Hazard(f"{path} runs only after a push", {"verification_cost": -1})

    if runs_elsewhere and (said := found_in(task, _PUBLISHING)):
        reason = f'"{said}": what is published cannot be taken back'
        yield Hazard(reason, {"reversibility": -1})
    if place := _said_or_named(task, files, "public api|breaking changes?|proto$|openapi"):
        yield Hazard(f"{place} points to an interface that others rely on", {"blast_radius": -1})


def _first(files: Sequence[RunningFile], test: Callable[[RunningFile], bool]) -> str | None:
    return next((file.path for file in files if test(file)), None)


def _said_or_named(task: str, files: Sequence[RunningFile], words: str) -> str | None:
    if said := found_in(task, words):
        return f'"{said}"'
    return _first(files, lambda file: bool(found_in(file.path, words)))


def _is_migration(file: RunningFile) -> bool:
    folders = file.path.lower().split("/")[:-1]
    is_numbered = bool(re.search(r"\d{3}", file.path)) or extension(file.path) == "sql"
    return is_numbered and any(folder in _MIGRATION_FOLDERS for folder in folders)


def _declares_storage(file: RunningFile) -> bool:
    if file.role != DEPLOY:
        return False
    return bool(re.search(_DECLARES_STORAGE, file.text) or found_in(file.path, "pvc|volumes?"))


def _touches_stored_data(file: RunningFile) -> bool:
    if _is_migration(file) or _declares_storage(file) or extension(file.path) == "sql":
        return True
    return bool(re.search(_USES_A_DATABASE, file.text))


def _deploys(file: RunningFile) -> bool:
    if file.role != DEPLOY:
        return False
    return bool(re.search(_DEPLOYS, file.text) or found_in(file.path, f"{_LIVE}|tf$|tfvars$"))
