"""A recorded run, and its repetition, as terminal text."""

from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.runs.bundle import RecordedRun
from vibe_hooks.research.runs.repeat import Repetition
from vibe_hooks.text import and_more, duration, listed, printable

_SHOWN = 10


def run_text(path: str, run: RecordedRun) -> str:
    manifest = run.manifest
    ended = f"failed with status {manifest['exit_code']}" if manifest["exit_code"] else "completed"
    rows = {
        "Bundle": [path],
        "Read": [*manifest["scripts"], *manifest["inputs"]] or ["nothing known; see --input"],
        "Wrote": list(manifest["outputs"]),
        "Seeds": [str(seed) for seed in manifest["seeds"]],
        "Metrics": [f"{key} = {value:.6g}" for key, value in numbers_in(run.metrics)],
        "Modified": manifest["uncommitted"],
    }
    lines = [f"{manifest['run_id']} {ended} after {duration(manifest['seconds'])}."]
    lines += [f"  {label:<10}{printable(listed(row, 4))}" for label, row in rows.items() if row]
    return "\n".join(lines)


def repetition_text(name: str, repetition: Repetition) -> str:
    lines = [f"{name} {'does not reproduce' if repetition.differences else 'reproduces'}."]
    for sentences in (repetition.differences, repetition.notes):
        lines += [f"  {printable(sentence)}" for sentence in sentences[:_SHOWN]]
        if sentences[_SHOWN:]:
            lines.append(f"  ... {and_more(len(sentences) - _SHOWN)}.")
    return "\n".join(lines)
