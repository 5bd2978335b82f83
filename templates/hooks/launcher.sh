# Committed files put this folder on PATH, so that they need not know where vibe-hooks is on each
# machine. The user's shell does not have it, and our advice must run there.
PATH=${PATH#*/vibe-hooks/bin:}

if [ "${1-}" = hook ]; then
    shift
    run_hook "$@"
elif is_present; then
    exec "$python" -P -m vibe_hooks "$@"
else
    say_missing
    exit 1
fi
