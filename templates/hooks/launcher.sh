# Files that 0.1.0 wrote put this folder on PATH. The user's shell does not have it, and our
# advice must run there.
PATH=${PATH#*/vibe-hooks/bin:}

if [ "${1-}" = hook ]; then
    shift
    become_hook "$@"
fi
! is_present || exec "$python" -P -m vibe_hooks "$@"
say_missing
exit 1
