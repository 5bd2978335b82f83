"""Reads the values that a ledger gives as `FILE.json#key.path`."""

from vibe_hooks.errors import InputError
from vibe_hooks.research.files.keys import KEY, Key, KeyedValue, agrees, look_up
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.values import NUMBER
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.project import Project

# A number, perhaps a few words, and then the bracket that holds its key.
_TYPED = pattern(rf"(?<![\w.])({NUMBER}%?)[^\d(,;=]{{0,40}}[(\[]`?$")


def with_keyed_values(ledger: Ledger, project: Project) -> Ledger:
    """The ledger with each key's value in its place. A key that follows a number checks it."""
    claims, faults = [], []
    for claim in ledger.claims:
        entries = []
        for entry in claim.entries:
            filled, problems = _filled(entry, project)
            entries.append(filled)
            for name, found in problems:
                if claim.source_of(name) is entry and not claim.is_killed:
                    faults.append(found)
        if entries == claim.entries:
            claims.append(claim)
        else:
            claims.append(Claim(claim.id, entries))
    return Ledger(claims, ledger.findings, faults)


def _filled(entry: Entry, project: Project) -> tuple[Entry, list[tuple[str, Finding]]]:
    """The entry with its keys looked up, and each fault with the name of its field."""
    # Evidence only cites, and gives no value.
    names = [
        name for name in entry.fields if name != "evidence" and "#" in entry.fields[name].value
    ]
    if not names:
        return entry, []
    fields, keyed, problems = dict(entry.fields), {}, []
    for name in names:
        text, read, faults = _read_field(entry, name, project)
        fields[name] = fields[name]._replace(value=text)
        if read:
            keyed[name] = read
        problems += [(name, fault) for fault in faults]
    filled = Entry(
        entry.id, entry.form, entry.path, entry.line, entry.last_line, fields, entry.columns, keyed
    )
    return filled, problems


def _read_field(
    entry: Entry, name: str, project: Project
) -> tuple[str, list[KeyedValue], list[Finding]]:
    field, near = entry.fields[name], entry.path.removeprefix(f"{project.folder}/")
    text = field.value
    values: list[KeyedValue] = []
    faults = []
    for found in reversed(list(KEY.finditer(text))):
        key = Key(found[1], found[2])
        typed = _TYPED.search(text[: found.start()][-100:])
        try:
            read = look_up(project, key, near)
        except InputError as error:
            problem, fix = f"cannot be read: {error.problem}", error.fix
        else:
            values.insert(0, read)
            if isinstance(read.value, dict | list | None):
                problem, fix = "is not one value", "Name the key of a single value."
            elif typed and not agrees(typed[1], read.value):
                problem = f"is {read.value}, not {typed[1]}"
                fix = "Correct it, or give the key alone."
            else:
                if not typed:
                    text = text[: found.start()] + str(read.value) + text[found.end() :]
                continue
        message = f"{entry.id} takes its {name} from {key}, which {problem}."
        faults.append(Finding("", "error", entry.path, field.line, entry.id, message, fix))
    return text, values, faults
