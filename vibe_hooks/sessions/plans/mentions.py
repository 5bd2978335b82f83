"""The rules by which one line of a plan announces a change to a file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from vibe_hooks.sessions.model import CREATE, DELETE, MODIFY
from vibe_hooks.sessions.plans.outline import HEADING, ITEM, ROW, Line
from vibe_hooks.sessions.plans.paths import Tree, Word, words

# How plainly the plan says it: after `Create:`, in a list or table of files, or in a sentence.
LABELLED, LISTED, SAID = 3, 2, 1
_MOVE = "move"


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = {
    CREATE: _set("create add write generate implement scaffold introduce build new created added"),
    MODIFY: _set("""
        modify update edit change enhance extend refactor fix rewrite replace adjust patch bump
        append insert register wire configure document define export migrate convert integrate
        complete set setup rework revise simplify extract expose modified updated edited changed
        annotate overwrite
    """),
    DELETE: _set("delete remove drop deleted removed"),
    _MOVE: _set("move rename moved renamed"),
}
_ACTIONS = {verb: action for action, verbs in _VERBS.items() for verb in verbs}
_TEST_VERBS = _set("test verify validate cover")
_JOINERS = _set("and & + or plus")
_FILLERS = _set("a an the new main existing old file files module script root top-level both empty")
_INTO = _set("in into to at inside within")
_POINTING = _set("""
    as like see described defined shown documented specified listed found used pattern patterns
    similar according refer reference references pointer link example done already than
""")
_FILE_WORDS = _set("file files path paths filename")
_LABEL_WORDS = _FILE_WORDS | _set("""
    location target to be and or the test tests affected touched involved key also possibly maybe
    optionally
""")
_DESCRIBING = _set("role purpose description responsibility lines")

# Check boxes, task numbers and tags, then `Step 3:` and the like.
_PREFIX = re.compile(
    r"(?:(?:\[[^\]]{0,12}\](?!/)|[A-Z]{1,4}-?\d+[a-z]?[.:]?|\d[\d.]*[a-z]?[.):]?|[^\w\s`./~(]+"
    r"|(?i:step|task|phase|part|chunk) ?[\dA-Z][\w.]*:?)\s+){0,8}"
)
_SENTENCE_END = re.compile(r"(?<=[.;:])\s+|\s[—\u2013-]\s|,? (?:and )?then ")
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
    r"|(future|follow-up|deferred)( work| ideas| \w+ments)?|(success|acceptance) criteria|risks"
    r"|(automated )?verification|out of scope|non-goals|not in scope|(what .{1,12} )?not doing"
    r"|what .{1,12} not)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Mention:
    """`action` is None where the plan does not say."""

    path: str
    action: str | None
    plainness: int


def without_prefix(text: str) -> str:
    prefix = _PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def is_aside(line: Line) -> bool:
    """Whether the line stands in a part of the plan that is not the work itself."""
    above = (*line.headings, *line.labels)
    short = (each.partition(" (")[0] for each in above if len(each) < 80 and not _TASK.match(each))
    titles = map(without_prefix, short)
    return any(_ASIDE_SECTION.fullmatch(title) or _UNCHANGED.fullmatch(title) for title in titles)


def mentions(line: Line, tree: Tree) -> list[Mention]:
    if is_aside(line):
        return []
    if line.kind == ROW:
        return list(_in_row(line, tree))
    text = without_prefix(line.text)
    label, colon, rest = text.partition(":")
    if colon and _is_label(label):
        action = _action_in(label) or _remarked_action(rest)
        named = _declared(rest, action, LABELLED, tree)
        if named:
            is_only_run = label.lower().startswith("test") and "existing" in rest.lower()
            is_left = not action and _REMARKED_UNCHANGED.search(rest)
            return [] if is_only_run or is_left else named
    if colon and _UNCHANGED.fullmatch(label):
        return []
    title = _files_title(line)
    if line.kind == HEADING or (line.kind == ITEM and title):
        named = _declared(text, _remarked_action(text) or _action_in(title), LISTED, tree)
        if named:
            return [] if _REMARKED_UNCHANGED.search(text) else named
    sentences = (words(without_prefix(part), tree) for part in _SENTENCE_END.split(text))
    return [mention for sentence in sentences for mention in _in_sentence(sentence)]


def _plain_words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower().replace("(s)", ""))


def _is_label(text: str) -> bool:
    found = _plain_words(text.partition(" (")[0])
    return 0 < len(found) <= 5 and all(w in _LABEL_WORDS or w in _ACTIONS for w in found)


def _action_in(title: str) -> str | None:
    actions = {_ACTIONS[word] for word in _plain_words(title) if word in _ACTIONS}
    return actions.pop() if len(actions) == 1 else None


def _remarked_action(text: str) -> str | None:
    """The `(NEW)` or `- delete` after a path."""
    remark = re.search(r"(?:[(\[]|[—\u2013-] )(\w+)(?: file)?(?:[)\],:]| [—\u2013-]|$)", text)
    return _ACTIONS.get(remark[1].lower()) if remark else None


def _files_title(line: Line) -> str:
    """The nearest heading or label that says a list is one of files; empty if none does."""
    for title in reversed((*line.headings[-2:], *line.labels)):
        short = without_prefix(title).removesuffix(":")
        if len(short.split()) <= 7 and (_FILE_SECTION.search(short) or _is_label(short)):
            return short
    return ""


def _leading(sentence: Sequence[Word]) -> list[Word]:
    """The paths that a sentence starts with."""
    return list(takewhile(lambda word: word.paths or word.text in _JOINERS, sentence))


def _paths(found: Sequence[Word]) -> list[str]:
    return [path for word in found for path in word.paths]


def _declared(text: str, action: str | None, plainness: int, tree: Tree) -> list[Mention]:
    sentence = words(text, tree, declared=True)
    first = _leading(sentence)
    rest = sentence[len(first) :]
    if first and rest and rest[0].text in ("→", "->", "=>", "to" if action == _MOVE else ""):
        targets = _paths(_leading(rest[1:]))
        if targets:
            return _moved(_paths(first), targets, plainness)
    return [Mention(path, None if action == _MOVE else action, plainness) for path in _paths(first)]


def _moved(sources: list[str], targets: list[str], plainness: int) -> list[Mention]:
    if targets[0].endswith("/"):
        targets = [targets[0] + source.rpartition("/")[2] for source in sources]
    gone = [Mention(path, DELETE, plainness) for path in sources]
    return gone + [Mention(path, CREATE, plainness) for path in targets]


def _in_row(line: Line, tree: Tree) -> Iterator[Mention]:
    """A table's columns of files, with the action from a cell of its own or the table's title."""
    of_files = [cell for cell in line.cells if _FILE_WORDS & set(_plain_words(cell[0]))]
    others = [text for title, text in line.cells if (title, text) not in of_files]
    if any(_REMARKED_UNCHANGED.match(f": {text}") for text in others):
        return
    only_describes = all(t.lower() in _DESCRIBING for t, text in line.cells if text in others)
    if others and only_describes and not _files_title(line):
        return  # a map of the code as it is
    verbs = (_plain_words(text)[:3] for text in others)
    stated = next((_ACTIONS[v[0]] for v in verbs if 0 < len(v) < 3 and v[0] in _ACTIONS), None)
    for title, text in of_files:
        action = stated or _remarked_action(text) or _action_in(f"{title} {_files_title(line)}")
        yield from _declared(text, action, LISTED, tree)
    if not of_files:
        for text in others:
            yield from _in_sentence(words(text, tree))


def _in_sentence(sentence: list[Word]) -> list[Mention]:
    """An order: `Update a.py`, `Add the route to a.py`, or `In a.py, add the route`."""
    if len(sentence) < 2:
        return []
    verb, rest = sentence[0].text, sentence[1:]
    if verb == "in":
        places = _leading(rest)
        ordered = any(word.text in _ACTIONS for word in rest[len(places) :][:1])
        return [Mention(path, MODIFY, SAID) for path in _paths(places) if ordered]
    if verb in _TEST_VERBS:
        tests = [path for path in _destinations(rest, _INTO) if re.search("test|spec", path)]
        return [Mention(path, None, SAID) for path in tests if path[-1] != "/"]
    if verb not in _ACTIONS or verb.endswith("ed"):
        return []
    return _ordered(_ACTIONS[verb], rest)


def _ordered(action: str, rest: list[Word]) -> list[Mention]:
    rest = rest[len(list(takewhile(lambda word: word.text in _FILLERS, rest))) :]
    first = _leading(rest)
    objects, after = _paths(first), rest[len(first) :]
    places = _destinations(after, _INTO | {"from"} if action == DELETE else _INTO)
    files = [path for path in places if not path.endswith("/")]
    if action == _MOVE and objects:
        return _moved(objects, places, SAID) if places else []
    if objects and places and not files and action == CREATE and "/" not in objects[0]:
        return [Mention(places[0] + name, CREATE, SAID) for name in objects]
    # In "Add .gitignore handling to git.rs" the first name only says what is added.
    is_topic = files and (action != MODIFY or "/" not in "".join(objects[:1]))
    keeps_object = action == MODIFY or (after and after[0].text in ("with", "that", "which"))
    if objects and (keeps_object or not is_topic):
        named = [path for path in objects if action == DELETE or not path.endswith("/")]
        return [Mention(path, action, SAID) for path in named]
    return [Mention(path, None if action == CREATE else MODIFY, SAID) for path in files]


def _destinations(sentence: Sequence[Word], prepositions: frozenset[str]) -> list[str]:
    """The paths after the first `in` or `to` that has some, unless they are only pointed at."""
    kept = [word for word in sentence if word.text not in _FILLERS]
    for index, word in enumerate(kept):
        if word.text in ("following", "like", "see", "per", "mirroring", "matching"):
            break
        if word.text in prepositions and not (index and kept[index - 1].text in _POINTING):
            found = _paths(_leading(kept[index + 1 : index + 40]))
            if found:
                return found
    return []
