"""The rules by which one line of a plan announces a change to a file."""

import re
from collections.abc import Iterator

from vibe_hooks.inputs.passages import Passage
from vibe_hooks.sessions.plans.orders import orders
from vibe_hooks.sessions.plans.paths import PlanScope, words
from vibe_hooks.sessions.plans.vocabulary import (
    ACTIONS,
    LABELLED,
    LISTED,
    MOVE,
    SAID,
    Mention,
    leading,
    moved,
    past_fillers,
    paths_of,
    plain_words,
    without_prefix,
)

_FILE_WORDS = frozenset("file files path paths filename".split())
_LABEL_WORDS = _FILE_WORDS | frozenset(
    """
    location target to be and or the test tests affected touched involved key also possibly maybe
    optionally
""".split()
)
_DESCRIBING = frozenset("role purpose description responsibility lines".split())

_LABEL_END = re.compile(r":|\s[—\u2013-]\s")
_LEFT = (
    r"(no (code )?changes?|unchanged|untouched|already exists?|read[- ]only|reference( only)?"
    r"|for reference|(do |will )?not (to )?(be )?(chang|modif|touch|edit)\w*|to not \w+"
    r"|don.t (change|modify|touch|edit)|(to )?(read|review|keep)( first| as is)?)"
    r"( needed| required)?"
)
# The whole of a title, a cell or a remark: "a read-only client" is something to build.
_UNCHANGED = re.compile(rf"((\w+ )?files?\W+(that |with )?)?{_LEFT}( files?)?\W*", re.IGNORECASE)
_REMARKED_UNCHANGED = re.compile(rf"([(—\u2013,]| -|:) ?{_LEFT} ?([).,;—]|$)", re.IGNORECASE)
_TASK = re.compile(r"(task|step) ?\d", re.IGNORECASE)
_FILE_SECTION = re.compile(
    r"\bfiles?\b|^(proposed |required |code |planned )?(changes|modifications|deliverables)\b",
    re.IGNORECASE,
)
_ASIDE_SECTION = re.compile(
    r"(references?|related( work| files| docs| research| issues)?|see also|sources|background"
    r"|(current|existing) (state|behaviou?r|implementation|architecture|code)( analysis)?|context"
    r"|analysis|research( summary| notes)?|(key |research )?(discoveries|findings)|prerequisites"
    r"|examples?( output| usage)?|problems?( statement)?|alternatives( considered)?|open questions"
    r"|roll ?back( plan| procedure| strategy)?|manual (test\w*|verification|validation)( steps)?"
    r"|(future|follow-up|deferred)( work| items| ideas| \w+ments)?|risks"
    r"|(success|acceptance) criteria"
    r"|(automated )?verification|out of scope|non-goals|not in scope|(what .{1,12} )?not doing"
    r"|what .{1,12} not)\W*",
    re.IGNORECASE,
)


def is_aside(line: Passage) -> bool:
    """Whether the line stands in a part of the plan that is not the work itself."""
    above = (*line.headings, *line.labels)
    short = (each.partition(" (") for each in above if len(each) < 80 and not _TASK.match(each))
    # "References (rewrite)" is a folder to work on.
    titles = (without_prefix(title) for title, _, remark in short if not _opening_action(remark))
    return any(_ASIDE_SECTION.fullmatch(title) or _UNCHANGED.fullmatch(title) for title in titles)


def mentions(line: Passage, tree: PlanScope) -> list[Mention]:
    if is_aside(line):
        return []
    if line.kind == "row":
        return list(_in_row(line, tree))
    text = without_prefix(line.text)
    label, *after = _LABEL_END.split(text, maxsplit=1)
    rest = "".join(after)
    if rest and _is_label(label):
        action = _action_in(label) or _remarked_action(rest)
        named = _declared(rest, action, LABELLED, tree)
        if named:
            is_only_run = label.lower().startswith("test") and "existing" in rest.lower()
            is_left = not action and _REMARKED_UNCHANGED.search(rest)
            if is_only_run or is_left:
                return []
            return named
    if rest and _UNCHANGED.fullmatch(label):
        return []
    title = _files_title(line)
    if line.kind == "heading" or (line.kind == "item" and title):
        tag = line.text.removesuffix(text)  # as in [DELETE]
        action = _action_in(tag) or _remarked_action(text) or _action_in(title)
        named = _declared(text, action, LISTED, tree)
        if named:
            if _REMARKED_UNCHANGED.search(text):
                return []
            return named
    return _path_first(line, label, rest, tree) or orders(text, tree)


def _path_first(line: Passage, label: str, rest: str, tree: PlanScope) -> list[Mention]:
    """`a.py: add the route`. After a check box the order may be worded in any way."""
    verb = "".join(plain_words(rest)[:1])
    is_task = line.text.startswith(("[ ]", "[x]", "[X]"))
    is_order = verb in ACTIONS and not verb.endswith("ed")
    if not rest or not (is_task or is_order) or _REMARKED_UNCHANGED.search(f":{rest}"):
        return []
    # "Remove the cache" changes a file; only "Remove" by itself deletes it.
    alone = None
    if len(plain_words(rest.partition("(")[0])) == 1:
        alone = _action_in(verb)
    named = paths_of(leading(words(label, tree)))
    action = None if alone == MOVE else alone
    return [Mention(path, action, SAID) for path in named if not path.endswith("/")]


def _opening_action(text: str) -> str | None:
    return _action_in("".join(plain_words(text)[:1]))


def _is_label(text: str) -> bool:
    found = plain_words(text.partition(" (")[0])
    return 0 < len(found) <= 5 and all(w in _LABEL_WORDS or w in ACTIONS for w in found)


def _action_in(title: str) -> str | None:
    actions = {ACTIONS[word] for word in plain_words(title) if word in ACTIONS}
    if len(actions) != 1:
        return None
    return actions.pop()


def _remarked_action(text: str) -> str | None:
    """The `(NEW)` or `- delete` after a path."""
    remark = re.search(r"(?:[(\[]|[—\u2013-] )(\w+)(?: file)?(?:[)\],:]| [—\u2013-]|$)", text)
    if not remark:
        return None
    return ACTIONS.get(remark[1].lower())


def _files_title(line: Passage) -> str:
    """The nearest heading or label that says a list is one of files; empty if none does."""
    for title in reversed((*line.headings[-2:], *line.labels)):
        short = without_prefix(title).removesuffix(":")
        if len(short.split()) <= 7 and (_FILE_SECTION.search(short) or _is_label(short)):
            return short
    return ""


def _declared(text: str, action: str | None, plainness: int, tree: PlanScope) -> list[Mention]:
    sentence = past_fillers(words(text, tree, declared=True))
    first = leading(sentence)
    rest = sentence[len(first) :]
    if first and rest and rest[0].text in ("→", "->", "=>", "to" if action == MOVE else ""):
        targets = paths_of(leading(rest[1:]))
        if targets:
            return moved(paths_of(first), targets, plainness)
    if action == MOVE:
        action = None
    return [Mention(path, action, plainness) for path in paths_of(first)]


def _in_row(line: Passage, tree: PlanScope) -> Iterator[Mention]:
    """A table's columns of files, with the action from a cell of its own or the table's title."""
    of_files = [cell for cell in line.cells if _FILE_WORDS & set(plain_words(cell[0]))]
    others = [text for title, text in line.cells if (title, text) not in of_files]
    if any(_REMARKED_UNCHANGED.match(f": {text}") for text in others):
        return
    only_describes = all(t.lower() in _DESCRIBING for t, text in line.cells if text in others)
    if others and only_describes and not _files_title(line):
        return  # a map of the code as it is
    verbs = (plain_words(text)[:3] for text in others)
    stated = next((ACTIONS[v[0]] for v in verbs if 0 < len(v) < 3 and v[0] in ACTIONS), None)
    for title, text in of_files:
        action = stated or _remarked_action(text) or _action_in(f"{title} {_files_title(line)}")
        yield from _declared(text, action, LISTED, tree)
    if not of_files:
        for text in others:
            yield from orders(text, tree)
