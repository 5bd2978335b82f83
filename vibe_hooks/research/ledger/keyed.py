"""Reads the values that a ledger gives as `FILE.json#key.path`."""

from collections.abc import Iterator

from vibe_hooks.errors import InputError
from vibe_hooks.research.files.keys import KEY, Key, agrees, look_up
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Claim, Entry, Ledger
from vibe_hooks.research.ledger.values import NUMBER
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.project import Project

# A number, perhaps a few words, and then the bracket that holds its key.
_TYPED = pattern(rf"(?<![\w.])({NUMBER}%?)[^\d(,;=]{{0,40}}[(\[]`?$")


def read_keys(ledger: Ledger, project: Project) -> None:
    """Put each key's value in its place. A key that follows a number checks that number."""
    for claim in ledger.claims:
        for entry in claim.entries:
            for name in [name for name, field in entry.fields.items() if "#" in field.value]:
                faults = list(_read_field(claim, entry, name, project))
                if claim.source_of(name) is entry and not claim.is_killed:
                    ledger.key_faults += faults


def _read_field(claim: Claim, entry: Entry, name: str, project: Project) -> Iterator[Finding]:
    if name == "evidence":  # it cites, and gives no value
        return
    field, near = entry.fields[name], entry.path.removeprefix(f"{project.folder}/")
    text = field.value
    for found in reversed(list(KEY.finditer(text))):
        key = Key(found[1], found[2])
        typed = _TYPED.search(text[: found.start()][-100:])
        try:
            read = look_up(project, key, near)
        except InputError as error:
            problem, fix = f"cannot be read: {error.problem}", error.fix
        else:
            entry.keyed.setdefault(name, []).insert(0, read)
            if isinstance(read.value, dict | list | None):
                problem, fix = "is not one value", "Name the key of a single value."
            elif typed and not agrees(typed[1], read.value):
                problem, fix = (
                    f"is {read.value}, not {typed[1]}",
                    "Correct it, or give the key alone.",
                )
            else:
                if not typed:
                    text = text[: found.start()] + str(read.value) + text[found.end() :]
                continue
        message = f"{claim.id} takes its {name} from {key}, which {problem}."
        yield Finding("", "error", entry.path, field.line, claim.id, message, fix)
    entry.fields[name] = field._replace(value=text)
