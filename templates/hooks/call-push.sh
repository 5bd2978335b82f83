vibe_rewind() { # git lists the pushed refs once, and the lines below ours need them too
    exec </dev/null
    [ -z "$vibe_refs" ] || exec <<VIBE_REFS
$vibe_refs
VIBE_REFS
}
case $0 in *pre-push*) # and not another hook that is a link to this file
    @FIND@
    vibe_refs=$(cat 2>/dev/null || command -p cat)
    vibe_rewind
    if [ -n "${VIBE_HOOKS_REFUSED-}" ]; then
        unset VIBE_HOOKS_REFUSED
    elif [ -f "$vibe_hooks" ] && ! /bin/sh "$vibe_hooks" "$PPID $0" pre-push "$@"; then
        vibe_rewind
        VIBE_HOOKS_REFUSED=yes "$0" "$@" || : # those lines still have their say
        exit 1
    fi
    vibe_rewind ;;
esac
