#!/bin/sh
# Written by `vibe-hooks install`. Runs the hook that git would have run without it.
previous=@PREVIOUS@
[ -x "$previous" ] || exit 0
exec "$previous" "$@"
