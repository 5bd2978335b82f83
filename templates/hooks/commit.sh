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
