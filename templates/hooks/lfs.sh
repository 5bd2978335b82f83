# Git LFS adds its hook only where no file is, and would otherwise upload nothing.
if [ -d "$(git rev-parse --git-common-dir)/lfs" ] && git config filter.lfs.clean >/dev/null; then
    git lfs pre-push "$@" || exit
fi
