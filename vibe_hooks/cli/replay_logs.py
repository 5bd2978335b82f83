"""`replay --logs`."""

from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.cli.common import repository, show, show_json, warn
from vibe_hooks.cli.progress import counter
from vibe_hooks.errors import VibeError
from vibe_hooks.history.agent_logs.finding import LogFiles, logs_at, logs_kept
from vibe_hooks.history.agent_logs.replay import LogReplay
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.agent_logs.survey import LogSurvey, replay_all, survey_of
from vibe_hooks.render.agent_logs import survey_fields, survey_text, unread_text
from vibe_hooks.settings import SpiralSettings, load_settings

_CLIENTS = "Claude Code, Codex, Gemini CLI, Copilot CLI or opencode"


def replay_logs(path: str | None, limit: int, output_format: str) -> None:
    """Of the logs at `path`, under the default settings; without one, of this repository's."""
    if path is None:
        survey = _survey_of_repository()
    else:
        survey = _survey_at(Path(path))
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
    scope = LogScope.of(repo)
    survey = survey_of(_replays(logs_kept(scope.folders), load_settings(repo.root).spiral, scope))
    survey.logs = [log for log in survey.logs if log.agent or log.problem]  # clients keep notes too
    return survey


def _survey_at(path: Path) -> LogSurvey:
    if not (path.is_file() or path.is_dir()):
        raise VibeError(f"--logs: there is no file or folder {path}.")
    survey = survey_of(_replays(logs_at(path), SpiralSettings(), LogScope()))
    if path.is_file():
        log = survey.logs[0]
        if not log.agent and (log.problem or log.records):
            reason = log.problem or f"it is no log of {_CLIENTS}"
            raise VibeError(f"--logs: {path} cannot be read: {reason}.")
    return survey


def _replays(groups: list[LogFiles], rule: SpiralSettings, scope: LogScope) -> Iterator[LogReplay]:
    with counter("logs") as progress:
        for done, replay in enumerate(replay_all(groups, rule, scope), 1):
            progress(done, len(groups))
            yield replay
