"""What `status --short` costs a shell prompt, in times `python -c pass`.

python -m benchmarks.prompt
"""

from benchmarks.histories import simulated_repository
from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

# What the installed `vibe-hooks` script does.
SCRIPT = "import sys; from vibe_hooks.__main__ import main; sys.exit(main())"


def main():
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        repo = simulated_repository(folder / "repo", 2000)
        command = [python, "-P", "-c", SCRIPT]
        short = [*command, "status", "--short"]

        def times_python(before=lambda: None):
            def once():
                before()
                return seconds(short, repo)

            return ratio(once, lambda: seconds([python, "-c", "pass"]))

        run([*command, "install"], repo)
        verdicts.at_most("status --short, with no spiral", times_python(), 3)
        for number in range(4):
            (repo / "retry.py").write_text(f"timeout = {number}\n")
            run(["git", "add", "retry.py"], repo)
            run(["git", "commit", "-qm", "fix: the timeout is still wrong"], repo)
        assert b"retry.py" in run(short, repo)
        verdicts.at_most("status --short, in a spiral", times_python(), 3)
        touch_settings = (repo / "pyproject.toml").touch
        verdicts.note("  the first time after a commit", times_python(touch_settings))
    verdicts.exit()


if __name__ == "__main__":
    main()
