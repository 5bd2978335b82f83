# Git lists the pushed refs once, and two hooks need them.
refs=$(while IFS= read -r line; do printf '%s\n' "$line"; done)
list_refs() {
    [ -z "$refs" ] || printf '%s\n' "$refs" 2>/dev/null
}

list_refs | run_previous "$@"
status=$?
[ -z "$skipped" ] || exit "$status"

# Also when pre-commit follows, as that checks one ref only. Knowing that it follows, the hook
# says nothing twice. prek does not set this variable.
case $0 in *.legacy) export PRE_COMMIT_RUNNING_LEGACY=1 ;; esac
list_refs | run_hook "$hook" "$@" || exit 1
exit "$status"
