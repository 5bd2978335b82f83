"""Drift between a project's files: what one says and another has forgotten."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_fields, read_outline
from vibe_hooks.inputs.record import Record, word
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.layout import REGISTER, SPINE, STATE
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.text import listed

_DATA = re.compile(r"\.(?:json|[ct]sv|xlsx|parquet|h5|h5ad|np[yz]|pkl|rds)(?:\.gz)?$", re.I)
_MAX_UNTESTED_CYCLES = 5

Gravity = Literal["HALT", "WARN", "INFO"]
LEVELS: tuple[Gravity, ...] = ("HALT", "WARN", "INFO")


class Alert(NamedTuple):
    """One sign of drift, and the `check` that saw it."""

    level: Gravity
    check: str
    path: str
    line: int | None
    detail: str


def observe(notebook: Notebook) -> list[Alert]:
    """The gravest first. A file that cannot be read halts, and the others are still looked at."""
    alerts: list[Alert] = []
    for look in (_layout, _entries, _state_and_tree, _totals, _claims, _assumptions, _orphans):
        try:
            alerts.extend(look(notebook))
        except InputError as error:
            alerts.append(_unreadable("HALT", "unreadable_file", error))
    return sorted(dict.fromkeys(alerts), key=lambda alert: LEVELS.index(alert.level))


def _unreadable(level: Gravity, check: str, error: InputError) -> Alert:
    problem = error.problem[:1].upper() + error.problem[1:]
    return Alert(level, check, error.path, error.line, f"{problem}. {error.fix}")


def _warning(check: str, path: str, detail: str) -> Alert:
    return Alert("WARN", check, path, None, detail)


def _content(project: Project, pattern: str) -> list[str]:
    return [n for n in project.glob(pattern) if not posixpath.basename(n).startswith(".")]


def _layout(notebook: Notebook) -> Iterator[Alert]:
    project = notebook.project
    restore = "It is missing. `vibe-hooks research init` adds it."
    for check, name in (("missing_state", STATE), ("missing_spine", SPINE)):
        if not project.find(name):
            yield _warning(check, project.path(name), restore)
    tops = dict.fromkeys(name.partition("/")[0] for name in project.files if "/" in name)
    folders = [top for top in tops if question_number(top) is not None]
    running = {name.partition("/")[0] for name in _content(project, "rq*/06-runs/*")}
    for folder in folders:
        question, log = f"{folder}/RQ.md", f"{folder}/07-audit/decision-log.md"
        if not project.find(question):
            yield _warning(
                "missing_rq", project.path(question), "It is missing. State the question."
            )
        if folder in running and not project.find(log):
            detail = "It is missing, though there are runs. Record why they were set up so."
            yield _warning("missing_decision_log", project.path(log), detail)
    named = question_number(notebook.state.rq or "")
    if named is not None and named not in map(question_number, folders):
        yield _warning("missing_rq", project.path(STATE), f"{notebook.state.rq} has no folder.")


def _entries(notebook: Notebook) -> Iterator[Alert]:
    for problem in notebook.seeds.problems + notebook.spine.problems:
        yield _unreadable("WARN", "unreadable_entry", problem)


def _state_and_tree(notebook: Notebook) -> Iterator[Alert]:
    state, tree, path = notebook.state, notebook.tree, notebook.project.path(STATE)
    pairs = {
        "stage": (state.stage, tree.stage),
        "cycle": (state.cycle, tree.cycle),
        "tree_mode": (state.tree_mode, tree.mode),
        "current_node": (state.current_node, tree.current_node),
    }
    for key, (here, there) in pairs.items():
        if None not in (here, there) and here != there:
            detail = f"Its {key} is {here}, but {there} in the tree. Update the one that is behind."
            yield _warning(f"{key}_desync", path, detail)
    named = [
        (path, state.current_node),
        (tree.path, tree.current_node),
        (tree.path, tree.best_node),
    ]
    named += [(tree.path, node.parent) for node in tree.nodes.values()]
    if not tree.nodes:
        return
    for where, name in named:
        if name and name != "root" and name not in tree.nodes:
            yield _warning("unknown_node", where, f"It names {name}, which is not in the tree.")


def _totals(notebook: Notebook) -> Iterator[Alert]:
    state, claims, nodes = notebook.state, len(notebook.ledger.claims), notebook.tree.nodes
    path = notebook.project.path(STATE)
    if state.claims_total not in (None, claims):
        detail = f"Its claims_total is {state.claims_total}, but the ledger has {claims}."
        yield _warning("count_desync", path, detail)
    total = state.fields.count("tree_nodes_total")
    if nodes and total not in (None, len(nodes), len(nodes) + 1):  # some count the root
        detail = f"Its tree_nodes_total is {total}, but the tree has {len(nodes)}."
        yield _warning("count_desync", path, detail)


def _claims(notebook: Notebook) -> Iterator[Alert]:
    claims = notebook.ledger.by_id
    for finding in notebook.ledger.findings:
        yield Alert("WARN", "unreadable_entry", finding.path, finding.line, finding.message)
    numbers = sorted(int(name[2:]) for name in claims if re.fullmatch(r"C-\d+", name))
    gaps = []
    for low, high in pairwise(numbers):
        if high - low == 2:
            gaps.append(f"C-{low + 1:03}")
        elif high - low > 2:
            gaps.append(f"C-{low + 1:03} to C-{high - 1:03}")
    if gaps:
        detail = f"The ids skip {listed(gaps)}."
        yield Alert("INFO", "claim_id_gaps", notebook.ledger.claims[0].path, None, detail)
    for node in notebook.tree.nodes.values():
        if unknown := [name for name in node.claim_ids if claim_id(name) not in claims]:
            detail = f"{node.id} names {listed(unknown)}, which the ledger lacks."
            yield _warning("unknown_claim", notebook.tree.path, detail)


def _assumptions(notebook: Notebook) -> Iterator[Alert]:
    path = notebook.project.path(REGISTER)
    for section in read_outline(notebook.project.read_text(REGISTER) or "", path):
        fields = Record(read_fields(section.lines), path, section.line, section.title)
        if word(fields.text("risk")) == "high" and word(fields.text("status")) in ("", "active"):
            waited = fields.count("cycles_untested") or 0
            if waited > _MAX_UNTESTED_CYCLES:
                detail = f"{section.title} is of high risk, and untested for {waited} cycles."
                yield Alert("WARN", "untested_assumption", path, section.line, detail)


def _orphans(notebook: Notebook) -> Iterator[Alert]:
    """Data that no note names, by its own name or by that of its run or data set."""
    project = notebook.project
    stored = _content(project, "rq*/03-data/*") + _content(project, "rq*/06-runs/*")
    data = [name for name in stored if _DATA.search(name)]
    text = ""
    if not data:
        return
    for name in project.glob("*.md", "tree-state.json"):
        with suppress(InputError):  # the other checks report the notes that matter
            text += "\n" + (project.read_text(name) or "").lower()
    words = {found.rstrip(".") for found in re.findall(r"[\w.+-]+", text)}
    for name in data:
        parts = name.lower().split("/")
        if not any(
            p in words or (not re.fullmatch(r"[\w.+-]+", p) and p in text)
            for p in (parts[2], parts[-1])
        ):
            detail = "No note names this file. Say what it is for, or remove it."
            yield _warning("orphaned_file", project.path(name), detail)
