#!/bin/sh
# Written by `vibe-hooks install`. Usage: forward HOOK [ARGUMENT...]
# Runs the hook that git would run without us. It asks each time, as core.hooksPath may change.
hook=$1 ours=${0%/*} theirs=
shift
set -f
IFS='
'
for value in $(git config --type=path --get-all core.hooksPath); do
    [ "$value" = "$ours" ] || theirs=$value
done
theirs=${theirs:-$(git rev-parse --git-common-dir)/hooks}

for name in @IF_PRESENT@; do
    if [ -e "$theirs/$name" ] && [ ! -e "$ours/$name" ]; then
        /bin/sh "$ours/../../vibe-hooks.sh" "" mend
    fi
done

[ ! -x "$theirs/$hook" ] || exec "$theirs/$hook" "$@"
[ "$hook" = pre-push ] || exit 0
