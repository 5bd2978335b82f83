"""`replay --logs`."""

from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.cli.common import repository, show, show_json, warn
from vibe_hooks.cli.progress import counter
from vibe_hooks.errors import VibeError
from vibe_hooks.git.hook_setup import work_trees
from vibe_hooks.history.agent_logs.finding import LogFiles, logs_at, logs_kept
from vibe_hooks.history.agent_logs.replay import LogReplay
from vibe_hooks.history.agent_logs.survey import LogSurvey, replay_all, survey_of
from vibe_hooks.render.agent_logs import survey_fields, survey_text, unread_text
from vibe_hooks.settings import SpiralSettings, load_settings

_CLIENTS = "Claude Code, Codex, Gemini CLI, Copilot CLI or opencode"


def replay_logs(path: str | None, limit: int, output_format: str) -> None:
    """Of the logs at `path`, under the default settings; without one, of this repository's."""
    survey = _survey_of_repository() if path is None else _survey_at(Path(path))
    if output_format == "json":
        show_json(survey_fields(survey))
    elif survey.sessions:
        show(survey_text(survey, limit))
    elif path is None:
        show(f"No log of {_CLIENTS} is about this repository. `--logs PATH` reads any log.")
    else:
        show(f"No session of {_CLIENTS} was found in {path}.")
    if unread := unread_text(survey):
        warn(unread)


def _survey_of_repository() -> LogSurvey:
    repo = repository()
    folders = list(map(str, work_trees(repo)))
    survey = survey_of(_replays(logs_kept(folders), load_settings(repo.root).spiral, folders))
    survey.logs = [log for log in survey.logs if log.agent or log.problem]  # clients keep notes too
    return survey


def _survey_at(path: Path) -> LogSurvey:
    if not (path.is_file() or path.is_dir()):
        raise VibeError(f"--logs: there is no file or folder {path}.")
    survey = survey_of(_replays(logs_at(path), SpiralSettings(), []))
    log = survey.logs[0] if path.is_file() else None
    if log and not log.agent and (log.problem or log.records):
        raise VibeError(
            f"--logs: {path} cannot be read: {log.problem or f'it is no log of {_CLIENTS}'}."
        )
    return survey


def _replays(
    groups: list[LogFiles], rule: SpiralSettings, folders: list[str]
) -> Iterator[LogReplay]:
    with counter("logs") as progress:
        for done, replay in enumerate(replay_all(groups, rule, folders), 1):
            progress(done, len(groups))
            yield replay
