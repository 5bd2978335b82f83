#!/bin/sh
# Written by `vibe-hooks install`. Committed files start vibe-hooks through this script, so that
# they need not know where it is on this machine.
python=@PYTHON@
package=@PACKAGE@

if [ ! -x "$python" ] || [ ! -f "$package/hooks/dispatch.py" ]; then
    exec vibe-hooks "$@"
elif [ "${1-}" = hook ]; then
    shift
    exec @COMMAND@ "$@"
fi
exec "$python" -P -m vibe_hooks "$@"
