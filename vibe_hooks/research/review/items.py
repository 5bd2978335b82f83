"""The items of a packet: the claims under review, and seeded ones that carry a fault."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from vibe_hooks.inputs.secrets import redact
from vibe_hooks.research.claims.sources import paths_named
from vibe_hooks.research.claims.tried import everything_tried
from vibe_hooks.research.freshness.rule import freshness_of
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.review.faults import Fault, spelled_out

_DETAILS = {
    "evidence": "Evidence",
    "method": "Method",
    "confidence": "Confidence",
    "raw": "Raw effect",
    "conditioned": "Conditioned effect",
    "matched": "Matched effect",
    "harness_verdict": "Harness verdict",
    "confounder_status": "Confounder status",
    "counter_evidence_search": "Search for counter-evidence",
    "contradictions_found": "Contradictions found",
    "alternative_explanations": "Alternative explanations",
}
_TRIED = "Also tried"
_FOLLOW_UPS = (
    "{} in the later half of the data too",
    "{} when the largest group is left out",
    "{} under the second way of measuring it",
    "{} in the held-out cases as well",
    "{} after the extreme values are removed",
    "{} in the follow-up sample",
)


@dataclass
class PacketItem:
    """What is put to a reviewer: a real `claim` or a seeded `fault`, and it never shows which."""

    text: str
    type: str
    places: list[str]
    details: dict[str, str]
    label: str = ""
    claim: str | None = None
    fault: dict[str, str] = field(default_factory=dict)
    #: A seeded item whose text is that of a claim outside the packet.
    is_copy: bool = False
    #: A real claim's basis when the packet was made.
    pins: dict[str, object] = field(default_factory=dict)

    @property
    def invented(self) -> list[str]:
        """Of a seeded item, the sentences that must never reach the project."""
        if self.is_copy:
            return [self.fault["evidence"]]
        return [self.fault["evidence"], self.text]

    @property
    def state(self) -> str:
        """Changes with the claim's text, evidence or confidence."""
        details = [detail for detail in sorted(self.details.items()) if detail[0] != _TRIED]
        said = ascii((self.text, self.type, details))
        return hashlib.sha256(said.encode()).hexdigest()[:16]


def real_item(claim: Claim, notebook: Notebook) -> PacketItem:
    dossier = notebook.dossier
    details = {label: " ".join((claim.get(key) or "").split()) for key, label in _DETAILS.items()}
    for figure in dossier.figures(claim):
        details[_DETAILS[figure.level]] = (
            details[_DETAILS[figure.level]] or f"{figure.effect.value:.4g}"
        )
    paths = [path for path in paths_named(claim) if " " not in path]
    places = [redact(place) for place in dict.fromkeys([*paths, *map(str, claim.references)])]
    details["Evidence"] = details["Evidence"] or ", ".join(places)
    details[_TRIED] = " ".join(each.sentence for each in everything_tried(notebook, claim))
    details["Stale evidence"] = "; ".join(freshness_of(notebook, claim).problems)
    shown = {label: redact(value) for label, value in details.items() if value}
    text = (claim.text or "").removesuffix(".")
    return PacketItem(text, (claim.type or "not stated").lower(), places, shown, claim=claim.id)


def _with_fault(host: PacketItem, fault: Fault, chance: random.Random) -> PacketItem:
    """It has its host's fields and sources, so that only the fault's sentence gives it away."""
    sentence, details = spelled_out(fault, chance), dict(host.details)
    evidence = "; ".join(filter(None, [details.pop("Evidence", ""), sentence]))
    key = fault._replace(evidence=sentence)._asdict()
    return replace(host, details={"Evidence": evidence, **details}, claim=None, fault=key, pins={})


def mixed_items(
    notebook: Notebook,
    claims: Sequence[Claim],
    spare: Sequence[Claim],
    faults: Sequence[Fault],
    chance: random.Random,
) -> list[PacketItem]:
    """Shuffled, under labels that tell nothing and that no ledger would read as ids.

    A fault goes into a copy of a `spare` claim, which the packet does not otherwise hold. Only
    for want of one does it go into a follow-up, which shares its words with a real item.
    """
    real = [
        replace(real_item(claim, notebook), pins=notebook.dossier.pinned_now(claim))
        for claim in claims
    ]
    copied = chance.sample(spare, min(len(spare), len(faults)))
    hosts = [replace(real_item(claim, notebook), is_copy=True) for claim in copied]
    for follow_up in chance.sample(_FOLLOW_UPS, len(faults) - len(hosts)):
        host = chance.choice(real)
        hosts.append(replace(host, text=follow_up.format(host.text)))
    items = real + [_with_fault(*pair, chance) for pair in zip(hosts, faults, strict=True)]
    chance.shuffle(items)
    for number, item in enumerate(items, 1):
        item.label = f"item-{number}"
    return items
