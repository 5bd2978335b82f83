"""Reads the tree from TREE-STATE.json, or from STATE.md: as data, a table, a drawing or totals."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import Section, read_rows
from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import parse_json, parse_yaml
from vibe_hooks.research.files.state import State, stage_in
from vibe_hooks.research.files.tree import STAGES_BY_TYPE, STATUSES, Node, Tree
from vibe_hooks.research.layout import TREE

_ID_KEYS = ("node_id", "id", "node")
_SYNONYMS = {"hyper": "hyperparameter", "improving": "good", "failed": "buggy"}
_DRAWN = re.compile(r"([^\w\[]*+)((?:\[\w{1,20}\] ?){0,3})(root|node[-_]?\w+)\b(.*)", re.I)
_DRAWN_METRIC = re.compile(r"\b([a-z]\w{0,30}) ?= ?(-?\d*\.?\d+)", re.I)


def read_tree(text: str, name: str = TREE) -> Tree:
    """Nodes by id or as a list. Raises `InputError` for what is no tree."""
    return _from_data(parse_json(text, name), name)


def tree_in_state(state: State) -> Tree | None:
    """The tree that STATE.md holds, if any. Its front matter fills what the tree leaves out."""
    tree = _held_by(state)
    return tree and replace(
        tree,
        mode=tree.mode or state.tree_mode,
        stage=state.stage if tree.stage is None else tree.stage,
        cycle=state.cycle if tree.cycle is None else tree.cycle,
        current_node=tree.current_node or state.current_node,
    )


def _held_by(state: State) -> Tree | None:
    name = state.fields.path
    for data in (state.fields.get("tree", "tree_state"), dict(state.fields.values)):
        if isinstance(data, dict) and isinstance(Record(data, name).get("nodes"), dict | list):
            return _from_data(data, name)
    for fence in (fence for section in state.sections for fence in section.fences):
        if re.search(r"""["']nodes["']\s*:|^\s?\s?nodes:""", fence.text, re.I | re.M):
            parse = parse_yaml
            if fence.text.lstrip().startswith("{"):
                parse = parse_json
            return _from_data(parse(fence.text, name, fence.line), name, fence.line)
    about_tree = [s for s in state.sections if re.search(r"\b(tree|nodes)\b", s.title, re.I)]
    for form in (_tabled, _drawn):
        if records := [record for section in about_tree for record in form(section, name)]:
            return Tree(name, _nodes(records))
    return _from_totals(state.fields)


def _from_totals(fields: Record) -> Tree | None:
    good, total = fields.count("tree_nodes_good"), fields.count("tree_nodes_total")
    if found := not total and re.match(r"(\d{1,9}) ?/ ?(\d{1,9})", fields.text("tree_health")):
        good, total = int(found[1]), int(found[2])
    if not (total and good is not None):
        return None
    return Tree(fields.path, stated_counts=(good, total))


def _from_data(data: Any, name: str, line: int | None = None) -> Tree:
    top = Record(data if isinstance(data, dict) else {"nodes": data}, name, line)
    if not top.has("nodes") and top.has("tree"):
        top = top.part("tree")
    nodes = top.get("nodes")
    if not isinstance(nodes, dict | list):
        raise top.error("no `nodes`", 'List them by id: {"nodes": {"node-001": {...}}}.')
    if isinstance(nodes, list):
        pairs = [(f"#{at}", values) for at, values in enumerate(nodes, 1)]
    else:
        pairs = list(nodes.items())
    records = []
    for key, values in pairs:
        if not isinstance(values, dict):
            raise top.error(f"node {key} has no fields", 'Write {"status": "pending", ...}.')
        label = Record(values, name).text(*_ID_KEYS) or key.strip()
        records.append(Record(values, name, line, label))
    return Tree(
        name,
        _nodes(records),
        mode=word(top.text("tree_mode", "mode")) or None,
        stage=stage_in(top, "current_stage", "stage"),
        cycle=top.count("cycle"),
        current_node=top.text("current_node") or None,
        best_node=top.text("best_node") or None,
    )


def _tabled(section: Section, name: str) -> Iterator[Record]:
    for line, cells in read_rows(section):
        row = Record(cells, name, line)
        if row.text(*_ID_KEYS) and row.has("status"):
            yield Record(cells, name, line, row.text(*_ID_KEYS))


def _drawn(section: Section, name: str) -> Iterator[Record]:
    """Lines such as `|-- [S1][draft] node-001 good (acc=0.72)`, indented below their parent."""
    fenced = (enumerate(fence.text.split("\n"), fence.line) for fence in section.fences)
    above: list[tuple[int, str]] = []
    for line, text in (pair for lines in (section.numbered(), *fenced) for pair in lines):
        found = _DRAWN.match(text)
        if not found:
            continue
        words = re.findall(r"[a-z]+\d?", f"{found[2]} {found[4]}".lower())
        words = [_SYNONYMS.get(each, each) for each in words]
        status = next((each for each in words if each in STATUSES), None)
        if status is None:
            continue
        while above and above[-1][0] >= len(found[1]):
            above.pop()
        values = {
            "parent": above[-1][1] if above else None,
            "status": "promoted" if "promoted" in words else status,
            "type": next((each for each in words if each in STAGES_BY_TYPE), None),
            "stage": next((each for each in words if re.fullmatch(r"s\d", each)), None),
            "metrics": dict(_DRAWN_METRIC.findall(found[4])),
        }
        above.append((len(found[1]), found[3]))
        yield Record(values, name, line, found[3])


def _nodes(records: list[Record]) -> dict[str, Node]:
    """The nodes without the root, in order of creation."""
    roots = {"root"} | {r.label.lower() for r in records if _type(r) == "root"}
    ids = {record.label.lower(): record.label for record in records}
    listed_under = {
        child.lower(): record.label
        for record in records
        for child in _names(record, "children_ids", "children")
    }
    nodes: dict[str, Node] = {}
    for record in records:
        if record.label in nodes:
            raise record.error("the id stands twice", "Give each node its own.")
        if record.label.lower() not in roots:
            parent = record.text("parent_id", "parent") or listed_under.get(record.label.lower())
            if parent and parent.lower() not in roots:
                nodes[record.label] = _node(record, ids.get(parent.lower(), parent))
            else:
                nodes[record.label] = _node(record, None)
    _refuse_loops(nodes)
    dated = all(node.cycle is not None for node in nodes.values())
    numbered = all(re.search(r"\d", name) for name in nodes)
    ordered = sorted(
        nodes.values(),
        key=lambda node: (node.cycle if dated else 0, _serial(node.id) if numbered else 0),
    )
    return {node.id: node for node in ordered}


def _serial(node_id: str) -> int:
    return int(re.findall(r"\d{1,9}", node_id)[-1])


def _type(record: Record) -> str:
    kind = word(record.text("node_type", "type"))
    return _SYNONYMS.get(kind, kind)


def _names(record: Record, *keys: str) -> list[str]:
    texts = (str(item) for item in record.items(*keys) if not is_blank(item))
    return [name for text in texts for name in re.split(r"[\s,;]+", text) if name]


def _node(record: Record, parent: str | None) -> Node:
    status = word(record.text("status")) or ("buggy" if record.flag("is_buggy") else "pending")
    status = _SYNONYMS.get(status, status)
    if status not in STATUSES:
        raise record.error(f"{status!r} is no status", f"Write one of {', '.join(STATUSES)}.")
    confidence = record.number("confidence")
    if confidence is not None and not 0 <= confidence <= 1:
        raise record.error(f"confidence is {confidence:g}", "Write a number from 0 to 1.")
    return Node(
        id=record.label,
        parent=parent,
        type=_type(record),
        status=status,
        stage=record.count("stage"),
        cycle=record.count("cycle"),
        plan=record.text("think_plan", "plan"),
        metrics=_metrics(record, "metrics", "metric"),
        metric_delta=_metrics(record, "metric_delta", "delta"),
        claim_ids=tuple(_names(record, "claim_ids", "claims")),
        confidence=confidence,
        debug_attempts=record.count("debug_attempts") or 0,
        record=record,
    )


def _metrics(record: Record, *keys: str) -> dict[str, float]:
    """The numbers among a node's metrics, which may also hold notes."""
    given = record.get(*keys)
    if not isinstance(given, dict):
        given = dict(_DRAWN_METRIC.findall(str(given))) or {"metric": given}
    metrics = {}
    for name, value in given.items():
        with suppress(InputError):
            if (number := record.as_number(value, name)) is not None:
                metrics[name] = number
    return metrics


def _refuse_loops(nodes: dict[str, Node]) -> None:
    reached = Tree("", nodes).depths
    for node in nodes.values():
        if node.id not in reached:
            raise node.record.error("the parents form a loop", "Lead them back to the root.")
