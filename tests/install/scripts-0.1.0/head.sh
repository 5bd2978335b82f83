#!/bin/sh
# Written by `vibe-hooks install`. `vibe-hooks uninstall` restores what was here.
python=@PYTHON@
package=@PACKAGE@

is_off() {
    case ${VIBE_HOOKS-} in 0 | [Ff][Aa][Ll][Ss][Ee] | [Oo][Ff][Ff] | [Nn][Oo]) return 0 ;; esac
    return 1
}

is_present() {
    [ -x "$python" ] && [ -f "$package/hooks/dispatch.py" ]
}

say_missing() {
    printf '%s\n' "vibe-hooks: its Python environment is gone. Install the package again and\
 run 'vibe-hooks install', or silence this with VIBE_HOOKS=0." >&2
}

# Gates that cannot be checked do not count as passed. Most repositories have none.
may_push_unchecked() {
    [ -z "$(git ls-files -- ':(icase,glob)**/.vibe-science/**')" ] || [ -n "${VIBE_BYPASS-}" ]
}

# run_hook HOOK [ARGUMENT...]
run_hook() {
    if is_off; then
        return 0
    elif is_present; then
        @COMMAND@ "$@"
    elif [ "${1-}" != prepare-commit-msg ]; then # post-commit says it, and once is enough
        say_missing
        [ "${1-}" != pre-push ] || may_push_unchecked
    fi
}

