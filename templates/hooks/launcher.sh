if [ "${1-}" = hook ]; then
    shift
    become_hook "$@"
fi
! is_present || exec "$python" -P -m vibe_hooks "$@"
say_missing
exit 1
