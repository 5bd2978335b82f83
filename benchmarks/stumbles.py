"""How many repeated stumbles would the notes have covered?

    python -m benchmarks.stumbles FOLDER [--notes]

FOLDER holds a folder of agents' logs for each repository, with one log a session. A repository
with 20 sessions or more is cut into fifths by time. For each fifth but the first, the notes are the
first ten learnings from all sessions before it. A repeat is a stumble over a word that one of those
sessions met too. It is covered if a note has that word in its first 240 characters.
"""

import argparse
import sys
from itertools import chain
from pathlib import Path

from vibe_hooks.history.agent_logs.finding import logs_at
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.learnings.model import synthesise
from vibe_hooks.learnings.stumbles.evidence import stumble_evidence
from vibe_hooks.learnings.stumbles.logged import LoggedSession, read_logs, sightings_in

TARGET = 0.75
MIN_SESSIONS = 20


def notes_after(sessions: list[LoggedSession]) -> list[str]:
    learnings = synthesise(stumble_evidence(sightings_in(sessions)), sessions[-1][1])
    shown = [each for each in learnings if each.is_shown][:10]
    return [". ".join([each.topic.description, *each.prevention])[:240] for each in shown]


def words_met(session: LoggedSession) -> set[str]:
    """Without zsh's `[` and `?`, which are no words."""
    return {sighting["name"] for sighting in session[2]} - {"[", "?"}


def measure(sessions: list[LoggedSession]) -> tuple[int, int]:
    """The number of repeats, and how many of them were covered."""
    repeats = covered = 0
    for fifth in range(1, 5):
        start, end = len(sessions) * fifth // 5, len(sessions) * (fifth + 1) // 5
        known = set(chain(*map(words_met, sessions[:start])))
        notes = notes_after(sessions[:start])
        for session in sessions[start:end]:
            for word in words_met(session) & known:
                repeats += 1
                covered += any(f"`{word}`" in note for note in notes)
    return repeats, covered


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", action="store_true", help="print each repository's last notes")
    arguments = parser.parse_args()
    all_sessions = all_repeats = all_covered = 0
    for folder in sorted(path for path in arguments.folder.iterdir() if path.is_dir()):
        sessions = sorted(chain(*read_logs(logs_at(folder), LogScope())), key=lambda each: each[1])
        if len(sessions) < MIN_SESSIONS:
            continue
        repeats, covered = measure(sessions)
        print(f"{folder.name}: {len(sessions)} sessions, {covered} of {repeats} repeats covered")
        if arguments.notes:
            print(*(f"    {note}" for note in notes_after(sessions)), sep="\n")
        all_sessions += len(sessions)
        all_repeats += repeats
        all_covered += covered
    share = all_covered / max(all_repeats, 1)
    print(f"{all_sessions} sessions: {all_covered} of {all_repeats} repeats covered, {share:.0%}")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
