"""A recorded run, and its repetition, as terminal text."""

from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.runs.bundle import RecordedRun
from vibe_hooks.research.runs.comparison import Repetition
from vibe_hooks.text import and_more, duration, listed, printable

_SHOWN = 10


def run_text(path: str, run: RecordedRun) -> str:
    manifest = run.manifest
    ended = "completed"
    if manifest["exit_code"]:
        ended = f"failed with status {manifest['exit_code']}"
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
    if others := run.changed_meanwhile:
        lines.append(f"Changed meanwhile, and not recorded: {printable(listed(others, 4))}.")
        lines.append("If the command writes such a file, name it with --output.")
    ignored = [each for each in manifest["outside_git"] if each in manifest["outputs"]]
    if summaries := [each for each in ignored if each.lower().endswith(".json")]:
        names = printable(listed(summaries, 4))
        lines.append(f"No metrics were copied from {names}, which git ignores.")
        lines.append("To record them, print them or write them to $VIBE_RUN_DIR/metrics.json.")
    return "\n".join(lines)


def repetition_text(name: str, repetition: Repetition) -> str:
    verdict = "reproduces"
    if repetition.differences:
        verdict = "does not reproduce"
    lines = [f"{name} {verdict}."]
    left_out = [f"Not compared: {sentence}" for sentence in repetition.left_out]
    for sentences in (repetition.differences, left_out):
        lines += [f"  {printable(sentence)}" for sentence in sentences[:_SHOWN]]
        if sentences[_SHOWN:]:
            lines.append(f"  ... {and_more(len(sentences) - _SHOWN)}.")
    lines += [f"  {printable(note)}" for note in repetition.notes]
    return "\n".join(lines)
