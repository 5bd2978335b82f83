"""Does `recommend` foretell which commits get fixed later?

    python -m benchmarks.fix_chance CLONE...                 forecasts for every commit
    python -m benchmarks.fix_chance CLONE... --command 100   and the real command on a sample
    python -m benchmarks.fix_chance CLONE... --fit           print the prior

Each history is judged by a prior that was fitted on the others, or with `--shipped` by the one in
the package. A forecast sees only what had happened before its commit. `--command` checks out the
parent of each sampled commit in a scratch clone, sets the clock to the commit's time, and runs
`recommend` with its subject and paths. That also gives the level, and shows how far the forecasts
for every commit are from what the command prints.

docs/levels.md has the figures for these GitHub repositories. The features were chosen on:

    Aider-AI/aider@5dc9490, armelhbobdad/bmad-module-skill-forge@03d6a33, badlogic/pi-mono@83378aa,
    BaptTF/vps-infra@e2250ce, BIDEquity/outbid-dirigent@d532951,
    Dicklesworthstone/mcp_agent_mail@b3e2c9f, eitatech/gatomia-vscode@acad551,
    EmilStenstrom/justhtml@13ab469, entireio/cli@f446dcf, entireio/git-sync@298c7f1,
    EntityProcess/agentv@58f316c, git-ai-project/git-ai@55a1d72, haxllo/nex@303d79e,
    hutusi/amytis@34829e4, jdx/communique@4921aa6, jdx/hk@9945f85, melagiri/code-insights@4177d3c,
    PackmindHub/context-evaluator@94f7c40, raman325/lock_code_manager@0420a65,
    ravencloak-org/ravencloak@3d3763a, Safecast/safecast-new-map@d2bbede, samcat116/strato@2545d6c,
    shaheislam/dotfiles@1a88ce3, TheurgicDuke771/DataQ@f26d920

These were added afterwards. The shipped prior is fitted on both groups.

    ASRagab/optimize-anything@acce75d, AutoMaker-Org/automaker@299b838, fogodev/ars-ui@0f71a6d,
    jdx/mise@70e94a1, lightfastai/lightfast@12b901b, pre-commit/pre-commit@a9bba55,
    scottdensmore/MovieSwiftUI@03df19c, simonw/llm@f3f4f29, steipete/CodexBar@27c7f33,
    steveyegge/gastown@a8bd79b, thedotmack/claude-mem@e2d1df5
"""

import argparse
import contextlib
import io
import json
import os
import pickle
import random
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.timing import Verdicts, run
from vibe_hooks import clock
from vibe_hooks.cli.main import run as run_command
from vibe_hooks.git.repository import Repository
from vibe_hooks.instruments.fix_backtest import calibration_error, ranking
from vibe_hooks.levels import fix_prior
from vibe_hooks.levels.fix_chance import DIFF, FILES, TASK, FixModel, standardised
from vibe_hooks.levels.fix_features import Features, features_of_commits
from vibe_hooks.levels.logit import sigmoid
from vibe_hooks.levels.past_work import LATEST_FIX
from vibe_hooks.sessions.past_commits import read_recent_history
from vibe_hooks.settings import Settings

COMMITS = 2500  # of each history
HEAVIEST = 500  # a longer history counts as this many commits in the fit
PENALTY = 10
OF_TASK = ("feature", "fix", "removal", "chore", "pull_requests", "history")
OF_FILES = (*OF_TASK, "file_record", "recent_fixes", "young_files", "new_files", "styles")
USED = {
    TASK: OF_TASK,
    FILES: (*OF_FILES, "expected_lines"),
    DIFF: (*OF_FILES, "added_lines", "added_outside_tests", "removed_lines"),
}


class History:
    """The commits of a clone that wrote code and were followed for two weeks."""

    def __init__(self, path, extracts):
        self.path, self.name = Path(path).resolve(), Path(path).resolve().name
        self.past = self._read(extracts)
        self.features = features_of_commits(self.past)
        end = self.past.commits[-1].time - LATEST_FIX
        self.commits = [each for each in self.past.commits if each.wrote_code and each.time <= end]
        self.rows = [self.features[commit.id] for commit in self.commits]
        self.fixed = np.array([self.past.first_fix(each) is not None for each in self.commits])

    def _read(self, extracts):
        saved = extracts and Path(extracts, f"{self.name}.pickle")
        if saved and saved.exists():
            return pickle.loads(saved.read_bytes())
        with scratch_clone(self.path, "--bare") as clone:
            repo = Repository.at(str(clone))
            head = repo.commit_id("HEAD")
            past = read_recent_history(repo, Settings().spiral, head, most=COMMITS).past
        if saved:
            saved.write_bytes(pickle.dumps(past))
        return past


@contextlib.contextmanager
def scratch_clone(path, *options):
    with tempfile.TemporaryDirectory() as folder:
        run(["git", "clone", "-q", "--shared", *options, path, folder])
        yield Path(folder)


def fitted_prior(histories):
    """`SCALES` and `WEIGHTS` of `fix_prior`."""
    table = np.vstack([history.rows for history in histories])
    fixed = np.concatenate([history.fixed for history in histories])
    shares = np.concatenate([[min(1, HEAVIEST / len(h.rows))] * len(h.rows) for h in histories])
    scales = {
        name: (round(float(column.mean()), 3), round(float(column.std()), 3) or 1.0)
        for name, column in zip(Features._fields, table.T, strict=True)
    }
    with patch.object(fix_prior, "SCALES", scales):
        rows = standardised(table)
    weights = {}
    for basis, names in USED.items():
        columns = [0, *(1 + Features._fields.index(name) for name in names)]
        found = logistic_fit(rows[:, columns], fixed, shares).round(3).tolist()
        weights[basis] = dict(zip(("intercept", *names), found, strict=True))
    return {"SCALES": scales, "WEIGHTS": weights}


def logistic_fit(rows, fixed, shares):
    weights = np.zeros(rows.shape[1])
    penalty = PENALTY * np.diag([0] + [1] * (len(weights) - 1))
    for _ in range(8):
        chance = sigmoid(rows @ weights)
        curvature = rows.T * (shares * chance * (1 - chance)) @ rows + penalty
        slope = rows.T @ (shares * (fixed - chance)) - penalty @ weights
        weights += np.linalg.solve(curvature, slope)
    return weights


def auc(values, fixed):
    found = ranking(values, fixed)
    return found.auc if found else np.nan


def judge_every_commit(history):
    """The figures, and each commit's forecast from its files."""
    model = FixModel(history.past, history.features)
    numbers = range(len(history.commits))
    chances = {basis: [model.past_forecast(n, basis) for n in numbers] for basis in USED}
    figures = {
        "commits": len(history.commits),
        "fixed": history.fixed.mean(),
        "count": auc([len(commit.edits) for commit in history.commits], history.fixed),
        "task": auc(chances[TASK], history.fixed),
        "files": auc(chances[FILES], history.fixed),
        "diff": auc(chances[DIFF], history.fixed),
        "ece": calibration_error(chances[FILES], history.fixed),
    }
    return figures, np.array(chances[FILES])


def recommend_before(clone, commit):
    """What the command says with the commit's parent checked out, and nothing later in sight."""
    subject = run(["git", "show", "-s", "--format=%s", commit.id], clone).decode(errors="replace")
    listing = ["git", "diff-tree", "-r", "-M", "-z", "--name-only", "--no-commit-id", commit.id]
    paths = os.fsdecode(run(listing, clone)).split("\0")[:-1]
    run(["git", "checkout", "-qf", "-B", "judged", f"{commit.id}^"], clone)
    args = ["recommend", "--format=json", *(f"--path={path}" for path in paths), "--", subject]
    printed = io.StringIO()
    with (
        contextlib.chdir(clone),
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(io.StringIO()),
        patch.object(clock, "now", lambda: commit.time),
    ):
        assert run_command(args) == 0, args
    return json.loads(printed.getvalue())


def judge_command(history, chances, size, log):
    """Half of the sample was fixed later. That leaves an AUC as it is, and makes it surer."""
    numbers = []
    for outcome in (True, False):
        # The first commit may have no parent.
        alike = [n for n in range(1, len(history.commits)) if history.fixed[n] == outcome]
        numbers += random.Random(0).sample(alike, min(size // 2, len(alike)))
    numbers.sort()
    with scratch_clone(history.path, "--no-checkout") as clone:
        branches = run(["git", "for-each-ref", "--format=delete %(refname)", "refs/heads"], clone)
        run(["git", "update-ref", "--stdin"], clone, branches)
        advice = [recommend_before(clone, history.commits[number]) for number in numbers]
    fixed = history.fixed[numbers]
    if log:
        with open(log, "a") as file:
            for each, was_fixed in zip(advice, fixed.tolist(), strict=True):
                print(json.dumps({"history": history.name, "fixed": was_fixed, **each}), file=file)
    printed = np.array([each["fix_chance"] for each in advice])
    return {
        "its count": auc([len(history.commits[number].edits) for number in numbers], fixed),
        "its chance": auc(printed, fixed),
        "its level": auc([-each["level"] for each in advice], fixed),
        "its gap": np.abs(printed - chances[numbers]).mean(),
    }


def show_row(name, figures):
    print(f"{name[:30]:30}", *(f"{figure:10.4g}" for figure in np.round(figures, 3)), flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--shipped", action="store_true")
    parser.add_argument("--command", type=int, default=0, metavar="COMMITS")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="Judge these, and fit on all.")
    parser.add_argument("--extracts", metavar="FOLDER", help="Keep what was read, for a rerun.")
    parser.add_argument("--log", metavar="FILE", help="Append all that the command printed.")
    options = parser.parse_args()
    histories = [History(path, options.extracts) for path in options.clones]
    histories = [each for each in histories if ranking(each.fixed, each.fixed)]
    if options.fit:
        print(json.dumps(fitted_prior(histories), indent=1))
        return

    results = []
    for history in histories:
        if options.only and history.name not in options.only:
            continue
        prior = {"WEIGHTS": fix_prior.WEIGHTS}
        if not options.shipped:
            prior = fitted_prior([other for other in histories if other is not history])
        with patch.multiple(fix_prior, **prior):
            figures, chances = judge_every_commit(history)
            if options.command:
                figures |= judge_command(history, chances, options.command, options.log)
        if not results:
            print(f"{'':30}", *(f"{name:>10}" for name in figures))
        results.append(figures)
        show_row(history.name, list(figures.values()))

    table = np.array([list(figures.values()) for figures in results])
    means = dict(zip(results[0], np.nanmean(table, axis=0), strict=True))
    show_row(f"Mean of {len(results)}", list(means.values()))
    show_row("Standard error", np.nanstd(table, axis=0) / np.sqrt(len(results)))
    verdicts = Verdicts()
    verdicts.at_least("AUC of fix_chance (chance: 0.5)", means["files"], 0.71)
    verdicts.at_least("less that of counting the files", means["files"] - means["count"], 0)
    verdicts.at_most("Calibration error", means["ece"], 0.10)
    if options.command:
        verdicts.at_least("AUC of the level, as printed", means["its level"], 0.65)
        verdicts.at_most("Mean gap between the forecasts and the printed", means["its gap"], 0.02)
    verdicts.exit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, HOME=home):
        main()
