"""The one step that knows the hook scripts of release 0.1.0, and clears them away.

They were whole files, to which other tools may have added lines since.
"""

import re
from pathlib import Path

from vibe_hooks.git.repository import Repository
from vibe_hooks.install import excludes
from vibe_hooks.install.native import forwarding, hook_text
from vibe_hooks.install.native.hook_folder import HookFolder
from vibe_hooks.install.scripts import text_of, write_script
from vibe_hooks.installation import HOOK_IDS

_OLD_SCRIPT = re.compile(
    r"^# Written by `vibe-hooks install`\. `vibe-hooks uninstall` restores .*?"
    r'run_hook "\$hook" "\$@"[^\n]*\nexit "\$status"\n'
    r'|^# Written by `vibe-hooks install`\. Runs .*?^exec "\$previous" "\$@"\n',
    re.MULTILINE | re.DOTALL,
)


def found_in(folder: HookFolder) -> list[Path]:
    paths = set(folder.path.glob("*"))
    for hook in HOOK_IDS:
        paths.update(folder.files_for(hook))
    files = [path for path in sorted(paths) if not path.is_symlink()]
    return [path for path in files if _OLD_SCRIPT.search(text_of(path))]


def clear(repo: Repository, folder: HookFolder) -> list[str]:
    """Each script first becomes today's marked lines, which the usual removal then takes out."""
    paths = found_in(folder)
    if not paths:
        return []
    for path in paths:
        text = text_of(path)
        note = ""
        if "\nkeeps_previous=yes\n" in text:
            note = hook_text.KEPT_NOTE
        write_script(path, _OLD_SCRIPT.sub(hook_text.marked(note), text))
    excludes.remove(repo, "")  # the section that listed them had no name
    if folder.path == forwarding.folder_of(repo).resolve():
        return forwarding.uninstall(repo)
    return [line for hook in HOOK_IDS for line in folder.remove(hook)]
