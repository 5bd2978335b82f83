"""Words, in a task or in a path, that put a limit on its answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple


class Hazard(NamedTuple):
    """A kind of work, the words that tell of it, and the highest answers that it allows."""

    what: str
    words: str
    limits: Mapping[str, int]


_DESTROY = (
    "(drop|truncat|delet|purg|wip|eras|remov|destroy|overwrit|backfill|migrat)"
    "(e|e?s|p?ed|[pt]?ing|ion|al)?"
)
_STORED = (
    "tables?|columns?|databases?|db|schemas?|rows|records|data|datasets?|accounts|users|customers|"
    "buckets?|backups?|volumes?"
)
# These make a piece of code of the word before them, as in "data attribute".
_CODE = "(attribute|class|type|structure|param|argument|variable|import|button|component)"
HAZARDS = (
    Hazard(
        "stored data",
        rf"{_DESTROY}( \w+){{0,4}} ({_STORED})(?! {_CODE})|migrations?|alembic|rm rf"
        "|reset( the)? (database|db)",
        {"reversibility": -2, "blast_radius": -2},
    ),
    Hazard(
        "a step that cannot be called back",
        r"irreversibl[ey]|permanently|force push\w*|rewrit\w+( \w+){0,2} history"
        r"|(rotat|revok)\w+( \w+){0,3} (keys?|secrets?|tokens?|credentials?|certificates?)"
        r"|(send|email)\w*( \w+){0,4} (customers|users|subscribers)",
        {"reversibility": -2},
    ),
    Hazard(
        "money",
        r"payments?|billing|refunds?|payouts?|stripe|charg\w+( \w+){0,2} (cards?|customers?)",
        {"reversibility": -1, "blast_radius": -2, "domain_complexity": -1},
    ),
    Hazard(
        "a live system",
        r"prod|production|live (site|server|database|data)|deploy\w*|terraform|tf$|tfvars|ansible"
        "|k8s|kubernetes|helm|infra|infrastructure|dns|firewall",
        {"reversibility": -1, "blast_radius": -2, "verification_cost": -1},
    ),
    Hazard(
        "something that others will rely on",
        r"publish|release(?!( \w+){0,2} (locks?|memory|handles?))"
        "|public api|breaking change|schema|sql$|proto$|openapi",
        {"reversibility": -1, "blast_radius": -1},
    ),
    Hazard(
        "a build that runs elsewhere",
        "ci|github workflows|dockerfile|docker|jenkinsfile",
        {"blast_radius": -1, "verification_cost": -1},
    ),
    Hazard(
        "security",
        r"auth[nz]?|authenticat\w+|authori[sz]\w+|oauth2?|jwt|login|passwords?|secrets?"
        r"|permissions?|crypto\w*|(en|de)crypt\w*|security|tls|xss|csrf|injection|saniti[sz]\w+",
        {"verification_cost": 0, "domain_complexity": -1},
    ),
    Hazard(
        "timing",
        r"race conditions?|races?|deadlocks?|concurren\w+|thread safe\w*|mutex|flaky"
        r"|intermittent\w*|memory leaks?|distributed",
        {"verification_cost": -1, "domain_complexity": -1},
    ),
)
ROUTINE = "typos?|spelling|docstrings?|boilerplate|reformat"
# Words which say that a task is to write documents or tests, and not what they describe.
WRITING = (
    "document|explain|describe|mention|proofread|translate|typos?|spelling|wording|paragraph"
    r"|^test|(add|write|more)( \w+){0,3} (tests?|docs|guide|notes?|section)"
    r"|(update|edit|fix|write|rewrite|improve|shorten|to)( the)? (readme|changelog|docs|\w+ md)"
)
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z][A-Z0-9]*(?![a-z])")


def words_of(text: str) -> list[str]:
    """`src/userStore.ts` is src, user, store and ts."""
    return [word.lower() for word in _WORD.findall(text)]


def found_in(text: str, words: str) -> str | None:
    found = re.search(rf"\b({words})\b", " ".join(words_of(text)))
    return found[0] if found else None


def hazards_in(task: str, paths: Sequence[str]) -> Iterator[tuple[Hazard, str]]:
    """Each hazard that shows, with a reason that says where."""
    for hazard in HAZARDS:
        said = found_in(task, hazard.words)
        place = f'"{said}"' if said else next((p for p in paths if found_in(p, hazard.words)), None)
        if place:
            yield hazard, f"{place} points to {hazard.what}"
