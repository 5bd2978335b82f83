@FIND@
[ ! -f "$vibe_hooks" ] || /bin/sh "$vibe_hooks" "$PPID $0" @HOOK@ "$@" || :
