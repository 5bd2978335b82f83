#!/bin/sh
# Written by `vibe-hooks install`. `vibe-hooks uninstall` restores what was here.
hook=@HOOK@
id=@ID@
python=@PYTHON@
package=@PACKAGE@
previous=@PREVIOUS@
keeps_previous=@KEEPS_PREVIOUS@

# The hook that was here now lives in a folder beside this one, under its own name and among
# links to its old neighbours, so that what it works out from $0 still holds.
if [ -n "$keeps_previous" ]; then
    here=$(CDPATH='' cd -P -- "${0%/*}" && pwd -P)
    previous=$here.vibe-hooks/$hook
    for file in "$here"/* "$here"/.[!.]*; do
        link=$here.vibe-hooks/${file##*/}
        case ${file##*/} in
            *.sample | *.legacy | post-commit | prepare-commit-msg | pre-push) ;;
            *) [ ! -e "$file" ] || [ -e "$link" ] ||
                ln -s "../${here##*/}/${file##*/}" "$link" 2>/dev/null ;;
        esac
    done
fi

# If that hook calls vibe-hooks too, once is enough.
run_previous() {
    [ -x "$previous" ] || return 0
    VIBE_HOOKS=0 "$previous" "$@"
}

switched_off() {
    case ${VIBE_HOOKS-} in 0 | [Ff][Aa][Ll][Ss][Ee] | [Oo][Ff][Ff] | [Nn][Oo]) return 0 ;; esac
    case ,${SKIP-}, in *,"$id",*) return 0 ;; esac
    return 1
}

# Whether pre-commit started this script, and will run the same check from its config.
pre_commit_follows() {
    case $0 in *.legacy) ;; *) return 1 ;; esac
    [ -f .pre-commit-config.yaml ] || return 1
    while IFS= read -r line || [ -n "$line" ]; do
        case ${line%%#*} in *id*:*"$id"*) return 0 ;; esac
    done <.pre-commit-config.yaml
    return 1
}

is_present() {
    [ -x "$python" ] && [ -f "$package/hooks/dispatch.py" ]
}

say_missing() {
    printf '%s\n' "vibe-hooks: its Python environment is gone. Install the package again and\
 run 'vibe-hooks install', or silence this with VIBE_HOOKS=0." >&2
}

run_ours() {
    @COMMAND@ "$hook" "$@"
}

