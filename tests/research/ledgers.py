"""Small ledgers and research folders for tests."""

from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.check import check_notebook

LEDGER = ".vibe-science/CLAIM-LEDGER.md"
SOUND = {
    "status": "VERIFIED",
    "confidence": "0.7",
    "confounder_harness": "ROBUST",
    "reviewer2": "ENS-20260310-001",
    "counter_evidence_search": "DONE",
}


def heading(name="C-001", **fields):
    """An open claim that no rule objects to. A field of None is left out."""
    fields = {
        "text": "Oiled chains wear less",
        "type": "DATA",
        "evidence": "03-data/wear.csv",
        "confidence": "0.5",
        "status": "UNVERIFIED",
    } | fields
    lines = (f"- **{key.capitalize()}:** {value}\n" for key, value in fields.items() if value)
    return f"## {name}\n{''.join(lines)}\n"


def promoted(name="C-001", **fields):
    """A promoted claim that no rule objects to."""
    return heading(name, **SOUND | fields)


def event(kind, name="C-001", **fields):
    if kind == "CREATED":
        fields = {
            "confidence": "0.4",
            "confounder_status": "ROBUST",
            "narrative": "Oiled chains wear less (doi:10.5555/chain.1)",
        } | fields
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    return f"```vibe-claim\nid: {name}\nevent_type: {kind}\n{lines}```\n\n"


def project_in(folder, files):
    """`files` is a ledger's text, or texts by their name in the research folder."""
    files = {"CLAIM-LEDGER.md": files} if isinstance(files, str) else files
    for name, text in files.items():
        path = folder / ".vibe-science" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Project(WorkTree(str(folder)))


def findings_of(folder, files, earlier=None, adjacent=True):
    before = [] if earlier is None else [Notebook(project_in(folder / "earlier", earlier))]
    now = project_in(folder / "now", files)
    # These ledgers name files that no test writes; test_binding.py has a study that is whole.
    return check_notebook(Notebook(now), before, adjacent=adjacent, skip=["promotion-proof"])
