"""The old name of `push_result`, until its last users have moved."""

from vibe_hooks.research.gates.push_result import CommitCheck

Judgement = CommitCheck
