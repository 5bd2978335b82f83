# Whether pre-commit started this script, and will run the same check from its config.
pre_commit_follows() {
    case $0 in *.legacy) ;; *) return 1 ;; esac
    [ -f .pre-commit-config.yaml ] || return 1
    while IFS= read -r line || [ -n "$line" ]; do
        case ${line%%#*} in *id*:*"$id"*) return 0 ;; esac
    done <.pre-commit-config.yaml
    return 1
}

run_previous "$@"
status=$?

# From here on nothing can change the outcome.
trap 'exit "$status"' HUP PIPE TERM
[ -z "$skipped" ] || exit "$status"

# A rebase runs this for every commit, so find that out without starting a process.
git_dir=${GIT_DIR:-.git}
if [ -f "$git_dir" ]; then
    IFS= read -r line <"$git_dir"
    git_dir=${line#gitdir: }
fi
if [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ] || pre_commit_follows; then
    exit "$status"
fi

run_hook "$hook" "$@"
exit "$status"
