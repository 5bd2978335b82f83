"""What to do about a spiral, given what is known of it."""

from __future__ import annotations

from vibe_hooks.signals.paths import BEHAVIOUR, BUILD, CI, DEPLOY, LOOKS, TEST, is_named_as_test
from vibe_hooks.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.spirals import Spiral

#: By the kind of spiral, where nothing else is known.
ADVICE = {
    CI: "Reproduce the CI job locally, with its commands and versions, before the next push.",
    DEPLOY: "Read the failing service's logs, and try its config locally before you deploy.",
    BUILD: "Run the build or script locally from a clean checkout, and read its first error.",
    TEST: "Run the failing test alone, and decide whether the test or the code is wrong.",
    LOOKS: "Inspect the element, and find the rule that wins before you change another.",
    BEHAVIOUR: "Find the cause before the next fix, with a test that shows the failure.",
}


def advice(spiral: Spiral, changed: Sequence[str] = ()) -> str:
    """`changed` are more files that were changed along the way, among which a test may be."""
    if spiral.check:
        return "Read the check's first failure, and find its cause before the next fix."
    tests = [path for path in (*spiral.paths, *changed) if is_named_as_test(path)]
    if spiral.kind == BEHAVIOUR and tests:
        return f"Run {printable(tests[0])} alone. If it fails, find out why before the next fix."
    return ADVICE.get(spiral.kind, ADVICE[BEHAVIOUR])
