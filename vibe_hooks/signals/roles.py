"""What a file is for, by its path alone. That decides whether it is watched, and the advice."""

from __future__ import annotations

from vibe_hooks.git.commits import CODE, GENERATED
from vibe_hooks.signals.files import default_kind, extension, matcher, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# The watched roles. Each is also a kind of spiral.
BEHAVIOUR, LOOKS, TEST, CI, DEPLOY, BUILD = "behaviour", "looks", "test", "ci", "deploy", "build"
WATCHED = frozenset((BEHAVIOUR, LOOKS, TEST, CI, DEPLOY, BUILD))
RUN_ELSEWHERE = frozenset((CI, DEPLOY, BUILD))
CHANGELOG, UNWATCHED = "changelog", ""

ADVICE = {
    CI: "Reproduce the CI job locally, with its commands and versions, before the next push.",
    DEPLOY: "Read the failing service's logs, and try its config locally before you deploy.",
    BUILD: "Run the build or script locally from a clean checkout, and read its first error.",
    TEST: "Run the failing test alone, and decide whether the test or the code is wrong.",
    LOOKS: "Inspect the element, and find the rule that wins before you change another.",
    BEHAVIOUR: "Reproduce the failure in a test, and find its cause before the next fix.",
}

_CHANGELOGS = words_of("changelog changes history news release-notes release_notes")
_CI_PLACES = words_of(
    "workflows actions .circleci .buildkite .woodpecker .ci .gitlab-ci .travis .drone "
    "azure-pipelines bitbucket-pipelines appveyor jenkinsfile cloudbuild"
)
_DEPLOY_NAMES = words_of(
    "dockerfile containerfile docker-compose compose procfile caddyfile vercel netlify fly "
    "render railway wrangler"
)
_DEPLOY_ENDINGS = words_of("yaml yml tf tfvars hcl conf service dockerfile")
_BUILD_NAMES = words_of(
    "makefile justfile taskfile cmakelists gemfile pipfile package composer tsconfig requirements"
)
_BUILD_ENDINGS = words_of(
    "sh bash ps1 bat cmd iss nix toml ini cfg gradle cmake mk mod csproj xml plist properties"
)
_CONFIG_MARKS = ("config", "settings", "manifest")
_TEXT_ENDINGS = words_of("md mdx rst txt")
_DATA_FOLDERS = words_of("data _data fixtures testdata locale locales i18n translations")
_TEST_WORDS = words_of("test tests spec specs e2e conftest")
_NAME_PARTS = str.maketrans("._-", "///")


def default_role(path: str) -> str:
    *folders, name = path.lower().split("/")
    stem, ending = name[:1] + name[1:].partition(".")[0], extension(name)
    kind = default_kind(path.removesuffix(".ipynb"))
    if kind == GENERATED or folders[:1] in (["doc"], ["docs"], [".vibe-science"]):
        return UNWATCHED
    if ending in _TEXT_ENDINGS or not ending:
        if stem in _CHANGELOGS or ".changeset" in folders:
            return CHANGELOG
        if ending and not stem.startswith(("requirements", "cmakelists")):
            return UNWATCHED
    if kind != CODE and not _DATA_FOLDERS.isdisjoint(folders):
        return UNWATCHED
    role = _elsewhere(folders, name, stem, ending, is_code=kind == CODE)
    if role or kind != CODE:
        return role
    if not _TEST_WORDS.isdisjoint(path.lower().translate(_NAME_PARTS).split("/")):
        return TEST
    return LOOKS if ending in ("css", "scss", "sass", "less") else BEHAVIOUR


def _elsewhere(folders: list[str], name: str, stem: str, ending: str, *, is_code: bool) -> str:
    """The role of a file that another machine or tool runs, if it is one."""
    is_named = not is_code or not ending or stem in ("dockerfile", "containerfile")
    if is_named and not _CI_PLACES.isdisjoint([*folders, stem]):
        return CI
    if is_named and stem in _DEPLOY_NAMES:
        return DEPLOY
    if is_named and (stem.partition("-")[0] in _BUILD_NAMES or name.startswith(".")):
        return BUILD
    if ending in _DEPLOY_ENDINGS:
        return DEPLOY
    if ending in _BUILD_ENDINGS or (not is_code and any(mark in name for mark in _CONFIG_MARKS)):
        return BUILD
    return UNWATCHED


class FileRoles(dict[str, str]):
    """The role of each path under the user's globs; `exclude` wins."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._included = matcher(include)
        self._excluded = matcher(exclude)

    def __missing__(self, path: str) -> str:
        role = default_role(path)
        if self._excluded(path):
            role = UNWATCHED
        elif role not in WATCHED and self._included(path):
            role = BEHAVIOUR
        self[path] = role
        return role
