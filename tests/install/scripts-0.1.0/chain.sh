hook=@HOOK@
id=@ID@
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

# If that hook calls vibe-hooks too, once is enough. But if it pushes, the gates still apply.
if [ "${VIBE_HOOKS-}" = no ] && [ "${VIBE_HOOKS_CALLER:-$hook}" != "$hook" ]; then
    unset VIBE_HOOKS VIBE_HOOKS_CALLER
fi
run_previous() {
    [ -x "$previous" ] || return 0
    if is_off; then
        "$previous" "$@"
    else
        VIBE_HOOKS=no VIBE_HOOKS_CALLER=$hook "$previous" "$@"
    fi
}

case ,${SKIP-}, in *,"$id",*) skipped=yes ;; *) skipped= ;; esac

