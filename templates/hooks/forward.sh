#!/bin/sh
# Written by `vibe-hooks install`. Usage: forward HOOK [ARGUMENT...]
# Runs the hook that git would run without us. It asks each time, as core.hooksPath may change.
hook=$1 ours=${0%/*} theirs= stale=
shift
set -f
IFS='
'
for entry in $(git config --show-scope --type=path --get-all core.hooksPath); do
    case ${entry#*	} in
        .git/vibe-hooks/hooks) stale=yes ;; # the repository was moved, unless the full path follows
        */vibe-hooks/hooks) stale= ;;
        *) theirs=${entry#*	}/ ;;
    esac
done
theirs=${theirs:-$(git rev-parse --git-common-dir)/hooks/}
theirs=${theirs%/}

for name in @IF_PRESENT@; do
    [ ! -e "$theirs/$name" ] || [ -e "$ours/$name" ] || stale=yes
done
[ -z "$stale" ] || /bin/sh "$ours/../../vibe-hooks.sh" "" mend

[ ! -x "$theirs/$hook" ] || exec "$theirs/$hook" "$@"
[ "$hook" = pre-push ] || exit 0
