case $0 in *@HOOK@*) # and not another hook that is a link to this file
    @FIND@
    [ ! -f "$vibe_hooks" ] || /bin/sh "$vibe_hooks" "$PPID $0" @HOOK@ "$@" || : ;;
esac
