"""The advice for each kind of spiral."""

from vibe_hooks.signals.paths import BEHAVIOUR, BUILD, CI, DEPLOY, LOOKS, TEST

ADVICE = {
    CI: "Reproduce the CI job locally, with its commands and versions, before the next push.",
    DEPLOY: "Read the failing service's logs, and try its config locally before you deploy.",
    BUILD: "Run the build or script locally from a clean checkout, and read its first error.",
    TEST: "Run the failing test alone, and decide whether the test or the code is wrong.",
    LOOKS: "Inspect the element, and find the rule that wins before you change another.",
    BEHAVIOUR: "Reproduce the failure in a test, and find its cause before the next fix.",
}
