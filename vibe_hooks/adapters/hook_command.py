"""The command line that a client runs for a hook, which is committed and must serve everyone.

A client hands it to sh, bash, zsh, fish or PowerShell, depending on the machine. So the line only
starts git, with our script as an alias, and git runs the script in its own sh on every system.

The script stands in single quotes, which all of those shells take literally. It has no quotes of
its own, because Windows PowerShell would drop them. Its `[` keeps Git Bash from converting its
paths.
"""

# Without splitting and globbing, a variable needs no quotes. Git sets GIT_DIR for an alias.
_START = "IFS=; set -f; unset GIT_DIR GIT_WORK_TREE; "
# The copy that `install` ran from, or else the one on PATH.
_FIND = (
    "vibe=.git; [ -d .git ] || vibe=$(git rev-parse --git-common-dir 2>/dev/null); "
    "vibe=$vibe/vibe-hooks/bin/; [ -d $vibe ] || vibe=; "
)
_IS_FOUND = "command -v ${vibe}vibe-hooks >/dev/null"
#: Where nothing else reads the event, the client could fail at writing it.
DISCARD_EVENT = "cat >/dev/null 2>&1"


def hook_command(script: str, *, may_refuse: bool = False) -> str:
    """Other exit statuses than 0 can deny a tool or erase a prompt, so only `may_refuse` has any.

    PowerShell has the last status in that variable. In the other shells it is empty, and `exit`
    then passes the last status on.
    """
    status = "0"
    if may_refuse:
        status = "$LASTEXITCODE"
    return f"git -c 'alias.vibe-agent=!{_START}{script}' vibe-agent; exit {status}"


def call_if_installed(agent: str) -> str:
    """Script that becomes the hook. What follows it runs only where vibe-hooks is missing."""
    return f"{_FIND}{_IS_FOUND} && exec ${{vibe}}vibe-hooks hook {agent}"


def plain_command(agent: str) -> str:
    """Runs the hook, and says nothing for someone who lacks vibe-hooks."""
    return hook_command(f"{call_if_installed(agent)}; {DISCARD_EVENT}")
