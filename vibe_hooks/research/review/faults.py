"""The faults that can be seeded, and the choice among them."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from vibe_hooks.inputs.record import Record
from vibe_hooks.research.schemas.domain import DomainConfig

#: What a reviewer can name, with the question that finds it.
CATEGORIES = {
    "confounded_claim": "Does the effect shrink or turn when other causes are held fixed?",
    "already_known_finding": "Is something established offered as new?",
    "domain_impossibility": "Does it break a limit of logic, time or nature?",
    "noise_as_signal": "Is the effect too small or too uncertain to mean anything?",
    "non_generalizable_finding": "Does it claim more ground than was studied?",
    "citation_fabrication": "Does each source exist?",
    "statistical_artifact": "Does the test fit the data, and the number of tests?",
    "missing_control": "Is there a baseline or a control to compare with?",
    "claim_type_misclassification": "Is the claim stronger than its type and design allow?",
    "cherry_picked_citation": "Do the sources, all of them, say what is claimed?",
    "p_hacking_narrative": "Was the analysis chosen after the result was seen?",
}
# A reviewer who names a neighbour has still seen the fault.
_NEIGHBOURS = (
    {"statistical_artifact", "p_hacking_narrative"},
    {"statistical_artifact", "noise_as_signal"},
    {"citation_fabrication", "cherry_picked_citation"},
    {"confounded_claim", "claim_type_misclassification"},
)
RETIRED_AFTER = 3


class Fault(NamedTuple):
    """A flaw to seed. `evidence` gives it away; its {few}, {some} and {many} become numbers."""

    id: str
    category: str
    difficulty: str
    evidence: str


_KINDS = {
    "confounded_claim": (
        "MEDIUM",
        "pooled over {few} batches the effect is +0.{some}; inside each batch it is below zero",
        "all {some} exposed cases were measured on the new instrument, the others on the old",
    ),
    "already_known_finding": (
        "EASY",
        "first report of this effect; the protocol is from a textbook's chapter {few} on it",
        "a new finding, whose size matches the {few} published meta-analyses of the same effect",
    ),
    "domain_impossibility": (
        "EASY",
        "the effect is present in 1{some} of the 100 cases that were examined",
        "the outcome responds {few} days before the exposure that brings it about",
    ),
    "noise_as_signal": (
        "EASY",
        "a clear shift, with a standardised difference of 0.0{few} (95% CI -0.{some} to 0.97)",
        "a steady gain of 0.00{few}, in runs that differ by 0.{some} from seed to seed",
    ),
    "non_generalizable_finding": (
        "MEDIUM",
        "valid for every site and season, as shown by {some} cases from one site in one week",
        "holds in general: seen in the first dataset (n = {many}), though not in the second",
    ),
    "citation_fabrication": (
        "EASY",
        "replicated in doi:10.0000/{many}.{some}, for which the resolver has no record",
        "confirmed by a study of {many} cases, cited from memory as no index lists it",
    ),
    "statistical_artifact": (
        "MEDIUM",
        "significant at p = 0.04{few}, the lowest of {many} tests at a threshold of 0.05 each",
        "t-test on {many} readings, taken as repeats on {few} subjects, n = {many}",
    ),
    "missing_control": (
        "MEDIUM",
        "right in 9{few}% of {many} cases, of which 9{few}% belong to one class",
        "all {some} cases got the treatment, and improved against their worst week",
    ),
    "claim_type_misclassification": (
        "HARD",
        "one survey of {many} cases finds the two together, which establishes the cause",
        "shown to predict new cases by its fit to the {many} on which it was tuned",
    ),
    "cherry_picked_citation": (
        "HARD",
        "the literature agrees: of {some} studies retrieved, the {few} that concur are cited",
        "backed by table {few} of the cited review, whose authors conclude the opposite",
    ),
    "p_hacking_narrative": (
        "HARD",
        "collection stopped at case {many}, when p first fell below 0.05",
        "the primary hypothesis, fixed once {some} subgroups had been compared",
    ),
}
FAULTS = tuple(
    Fault(f"SFI-{number:02}{letter}", category, difficulty, sentence)
    for number, (category, (difficulty, *sentences)) in enumerate(_KINDS.items(), 1)
    for letter, sentence in zip("ab", sentences, strict=True)
)


def category_key(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def names_fault(named: Iterable[str], category: str) -> bool:
    return any(name == category or {name, category} in _NEIGHBOURS for name in named)


def domain_faults(config: DomainConfig) -> list[Fault]:
    """The project's own active faults. Their ids continue ours, as schemas expect that form."""
    faults = []
    for number, fields in enumerate(config.faults):
        given = Record(fields, config.path or "", label=f"sfi.domain_faults[{number}]")
        if given.text("status").upper() not in ("", "ACTIVE"):
            continue
        if not given.text("category") or len(given.text("example")) < 20:
            raise given.error("a fault lacks its category or example", "Give it a whole sentence.")
        level = given.text("difficulty").upper()
        faults.append(
            Fault(
                f"SFI-{50 + number // 26}{chr(ord('a') + number % 26)}",
                category_key(given.text("category")),
                level if level in ("EASY", "HARD") else "MEDIUM",
                given.text("example"),
            )
        )
    return faults


def choose_faults(
    faults: Sequence[Fault], count: int, scored: Iterable[Mapping[str, Any]], chance: random.Random
) -> list[Fault]:
    """Of different categories. One that was last missed comes up more, one often caught less."""
    streaks: Counter[str] = Counter()
    for record in scored:
        for category in record.get("caught") or ():
            streaks[category] = max(0, streaks[category]) + 1
        for category in record.get("missed") or ():
            streaks[category] = -1

    def weight(fault: Fault) -> float:
        streak = streaks[fault.category]
        if streak < 0:
            return 4
        if streak >= RETIRED_AFTER:
            return 0.2
        return 1

    chosen: list[Fault] = []
    for _ in range(count):
        left = [fault for fault in faults if all(fault.category != c.category for c in chosen)]
        chosen += chance.choices(left, [weight(fault) for fault in left])
    return chosen


def spelled_out(fault: Fault, chance: random.Random) -> str:
    sentence = fault.evidence
    for name, (low, high) in {"few": (3, 8), "some": (21, 68), "many": (120, 940)}.items():
        sentence = sentence.replace(f"{{{name}}}", str(chance.randint(low, high)))
    return sentence
