@FIND@
# Git lists the pushed refs once, and the lines below need them too.
vibe_refs=$(cat 2>/dev/null || command -p cat)
vibe_rewind() {
    exec </dev/null
    [ -z "$vibe_refs" ] || exec <<VIBE_REFS
$vibe_refs
VIBE_REFS
}
vibe_rewind
if [ -f "$vibe_hooks" ] && ! /bin/sh "$vibe_hooks" "$PPID $0" pre-push "$@"; then
    vibe_rewind
    VIBE_HOOKS=0 "$0" "$@" || : # they still have their say
    exit 1
fi
vibe_rewind
