# Git lists the pushed refs once, and two hooks need them.
refs=$(while IFS= read -r line; do printf '%s\n' "$line"; done)
list_refs() {
    [ -z "$refs" ] || printf '%s\n' "$refs" 2>/dev/null
}

# pre-commit checks one ref only: the first that updates a known ref or brings new commits.
refs_that_pre_commit_misses() {
    taken=
    while read -r ref new target old; do
        case $taken:$new in
            :*[!0]*)
                if git cat-file -e "$old" 2>/dev/null ||
                    [ -n "$(git rev-list -1 "$new" --not "--remotes=$1" 2>/dev/null)" ]; then
                    taken=yes
                    continue
                fi
                ;;
        esac
        printf '%s\n' "$ref $new $target $old"
    done
}

list_refs | run_previous "$@"
status=$?
[ -z "$skipped" ] || exit "$status"

if pre_commit_follows; then
    refs=$(list_refs | refs_that_pre_commit_misses "${1-}")
    [ -n "$refs" ] || exit "$status"
fi

list_refs | run_hook "$hook" "$@" || exit 1
exit "$status"
