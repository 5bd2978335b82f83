"""The one reader of claim ledgers: headings, event blocks, lines and tables, also mixed."""

from collections.abc import Iterable, Mapping

from vibe_hooks.errors import InputError
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.layout import LEDGER, LEDGER_NAMES, loosely
from vibe_hooks.research.ledger.entries import find_entries
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.tables import DEFINING
from vibe_hooks.research.ledger.values import CLAIM_KEYS
from vibe_hooks.research.project import Project


def read_ledger(text: str, path: str = LEDGER) -> Ledger:
    """Read decoded text. Nothing in it raises: what cannot be read is in `Ledger.findings`."""
    return read_ledgers({path: text})


def is_ledger_name(name: str) -> bool:
    return loosely(name) in LEDGER_NAMES


def ledger_files(project: Project) -> list[str]:
    """The project's ledger, and any that a research question keeps in its own folder."""
    own = [
        name for name in project.glob(*(f"rq-*/{n}" for n in LEDGER_NAMES)) if name.count("/") == 1
    ]
    return project.glob(*LEDGER_NAMES) + own


def load_ledger(
    project: Project, names: Iterable[str] | None = None, edited: Mapping[str, str] | None = None
) -> Ledger:
    """The claims of a project. `edited` has, by name, texts to take in place of the files'."""
    if names is None:
        names = ledger_files(project)
    texts, undecodable = {}, []
    for name in names:
        try:
            texts[project.path(name)] = project.read_text(name) or ""
        except InputError as error:
            undecodable.append(unreadable_file(error))
    for name, text in (edited or {}).items():
        texts[project.path(name)] = text
    ledger = read_ledgers(texts)
    ledger = Ledger(ledger.claims, undecodable + ledger.findings)
    if not any(".json#" in text.lower() for text in texts.values()):
        return ledger
    from vibe_hooks.research.ledger.keyed import with_keyed_values  # a commit rarely needs it

    return with_keyed_values(ledger, project)


def unreadable_file(error: InputError) -> Finding:
    message = f"This file cannot be read: {error.problem}."
    return Finding("unreadable", "error", error.path, error.line, None, message, error.fix)


def read_ledgers(texts: Mapping[str, str]) -> Ledger:
    """Several files, by path, as one ledger: ids are shared across a project."""
    scans = [find_entries(text, path) for path, text in texts.items()]
    entries = [entry for scan in scans for entry in scan.entries]
    claims = _claims(entries)
    defined = {claim.id for claim in claims}
    findings: list[Finding] = []
    for scan in scans:
        lost = [found for found in scan.mentions if found.claim not in defined]
        findings += sorted(scan.findings + lost, key=lambda found: found.line or 0)
    for entry in entries:
        if entry.id not in defined and entry.form == "table":
            message = f"{entry.id} has a row here, but no text, status or confidence anywhere."
            fix = "Add the claim, or correct the id."
            findings.append(
                Finding("unreadable", "error", entry.path, entry.line, entry.id, message, fix)
            )
    return Ledger(claims, findings)


def _defines(entry: Entry) -> bool:
    if entry.form == "table":
        return not DEFINING.isdisjoint(entry.columns)
    return entry.form == "block" or "tag" in entry.fields or not CLAIM_KEYS.isdisjoint(entry.fields)


def _claims(entries: list[Entry]) -> list[Claim]:
    defined = {entry.id for entry in entries if _defines(entry)}
    claims: list[Claim] = []
    latest: dict[str, Claim] = {}
    definitions: set[tuple[object, ...]] = set()
    for entry in entries:
        if not _defines(entry) and _is_aside(entry, entry.id in defined or entry.id in latest):
            continue
        # A table may sum up the headings, and events follow them: only like repeats like.
        kind = (entry.id, entry.form, entry.columns)
        repeats = entry.is_event or entry.is_log_row
        whole = not repeats and not DEFINING.isdisjoint(entry.fields)
        if entry.id not in latest or (whole and kind in definitions):
            latest[entry.id] = Claim(entry.id, [])
            claims.append(latest[entry.id])
        if whole:
            definitions.add(kind)
        latest[entry.id].entries.append(entry)
    return claims


def _is_aside(entry: Entry, defined: bool) -> bool:
    """Whether an entry without fields is only a note on a claim, or a row about an unknown one."""
    if entry.form == "line":
        return defined
    return entry.form == "table" and not defined
