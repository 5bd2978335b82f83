"""Findings as a SARIF 2.1.0 log, which code scanning services read."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from vibe_hooks import __version__
from vibe_hooks.research.findings import Finding

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def sarif_log(findings: Sequence[Finding], rules: Mapping[str, str], category: str) -> str:
    """`rules` describes each rule by id. `category` keeps the uploads of two commands apart."""
    described = {finding.rule: finding.rule for finding in findings if finding.rule not in rules}
    described = {**rules, **described}
    index = {rule: at for at, rule in enumerate(described)}
    seen: Counter[str] = Counter()
    driver = {
        "name": "vibe-hooks",
        "version": __version__,
        "rules": [
            {"id": rule, "shortDescription": {"text": text}, "help": {"text": text}}
            for rule, text in described.items()
        ],
    }
    run = {
        "tool": {"driver": driver},
        "automationDetails": {"id": f"vibe-hooks/{category}/"},
        "results": [_result(finding, index[finding.rule], seen) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding, rule_index: int, seen: Counter[str]) -> dict[str, Any]:
    digest = hashlib.sha256(ascii((finding.path, finding.identity)).encode()).hexdigest()[:32]
    seen[digest] += 1
    # Viewers read [text](target) in a message as a link.
    text = f"{finding.message} {finding.fix}".strip().replace("](", "] (")
    location = {
        "artifactLocation": {"uri": _uri(finding.path)},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"finding/v1": f"{digest}:{seen[digest]}"},
    }


def _uri(path: str) -> str:
    if os.path.isabs(path):
        return Path(path).as_uri()
    return quote(os.fsencode(path))
