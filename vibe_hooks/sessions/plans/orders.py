"""Files that a plan's prose orders to be changed."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from vibe_hooks.sessions.model import CREATE, DELETE, MODIFY
from vibe_hooks.sessions.plans.paths import PlanScope, Word, words
from vibe_hooks.sessions.plans.vocabulary import (
    ACTIONS,
    FILLERS,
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

_TEST_VERBS = frozenset("test verify validate cover".split())
_INTO = frozenset("in into to at inside within".split())
_POINTING = frozenset(
    """
    as like see described defined shown documented specified listed found used pattern patterns
    similar according refer reference references pointer link example done already than
""".split()
)
_SENTENCE_END = re.compile(r"`[^`]*`|((?<=[.;:])\s+|\s[—\u2013-]\s|,? (?:and )?then )")
_CLOSING_PATH = re.compile(r"([^()`]{1,200}) \((`?[^\s()`]+/[^\s()`]+`?)\)\.?")


def orders(text: str, tree: PlanScope) -> list[Mention]:
    return [mention for sentence in _sentences(text) for mention in _said(sentence, tree)]


def _sentences(text: str) -> list[str]:
    """No sentence ends inside code."""
    ends = [found.span() for found in _SENTENCE_END.finditer(text) if found[1]]
    spans = pairwise([(0, 0), *ends, (len(text), 0)])
    return [without_prefix(text[start:end]) for (_, start), (end, _) in spans]


def _said(sentence: str, tree: PlanScope) -> list[Mention]:
    """An order that names no other file may close with one: `Write tests (t/a.py)`."""
    found = _in_sentence(words(sentence, tree))
    closing = None
    if not found:
        closing = _CLOSING_PATH.fullmatch(sentence)
    if closing and _POINTING.isdisjoint(plain_words(closing[1])):
        return _in_sentence(words(f"{closing[1]} in {closing[2]}", tree))
    return found


def _in_sentence(sentence: list[Word]) -> list[Mention]:
    """An order: `Update a.py`, `Add the route to a.py`, or `In a.py, add the route`."""
    if len(sentence) < 2:
        return []
    verb, rest = sentence[0].text, sentence[1:]
    if verb == "in":
        places = leading(rest)
        ordered = any(word.text in ACTIONS for word in rest[len(places) :][:1])
        return [Mention(path, MODIFY, SAID) for path in paths_of(places) if ordered]
    if verb == "import":
        return [Mention(path, MODIFY, SAID) for path in _destinations(rest, _INTO)]
    if verb in _TEST_VERBS:
        tests = [path for path in _destinations(rest, _INTO) if re.search("test|spec", path)]
        return [Mention(path, None, SAID) for path in tests if path[-1] != "/"]
    if verb not in ACTIONS or verb.endswith("ed"):
        return []
    return _ordered(verb, rest)


def _ordered(verb: str, rest: list[Word]) -> list[Mention]:
    action, rest = ACTIONS[verb], past_fillers(rest)
    first = leading(rest)
    objects, after = paths_of(first), rest[len(first) :]
    changes_source = action == DELETE or verb == "export"
    places = _destinations(after, _INTO | {"from"} if changes_source else _INTO)
    files = [path for path in places if not path.endswith("/")]
    if action == MOVE and objects:
        if not places:
            return []
        return moved(objects, places, SAID)
    if action == MOVE:  # a part of one file goes to another
        sources = [path for path in _destinations(after, {"from"}) if not path.endswith("/")]
        return [Mention(path, None, SAID) for path in sources + files]
    if objects and places and not files and action == CREATE and "/" not in objects[0]:
        return [Mention(places[0] + name, CREATE, SAID) for name in objects]
    # In "Add .gitignore handling to git.rs" the first name only says what is added.
    is_topic = files and (action != MODIFY or "/" not in "".join(objects[:1]))
    keeps_object = action == MODIFY or (after and after[0].text in ("with", "that", "which"))
    if objects and (keeps_object or not is_topic):
        named = [path for path in objects if action == DELETE or not path.endswith("/")]
        return [Mention(path, action, SAID) for path in named]
    return [Mention(path, None if action == CREATE else MODIFY, SAID) for path in files]


def _destinations(sentence: Sequence[Word], prepositions: Collection[str]) -> list[str]:
    """The paths after the first `in` or `to` that has some, unless they are only pointed at."""
    kept = [word for word in sentence if word.text not in FILLERS]
    for index, word in enumerate(kept):
        if word.text in ("following", "like", "see", "per", "mirroring", "matching"):
            break
        if word.text in prepositions and not (index and kept[index - 1].text in _POINTING):
            found = paths_of(leading(kept[index + 1 : index + 40]))
            if found:
                return found
    return []
