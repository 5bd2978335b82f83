"""A retrospective, from JSON, YAML or Markdown."""

import os
import re
from collections.abc import Mapping
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline, unfenced
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.structured import line_of, parse_json, parse_yaml
from vibe_hooks.inputs.text import MEGABYTE, read_text
from vibe_hooks.text import shortened

Retro = dict[str, list[str]]

MAX_BYTES = MEGABYTE // 4
QUESTIONS = {
    "what_worked": "What worked?",
    "what_didnt_work": "What did not work?",
    "surprises": "What surprised you?",
    "lessons_learned": "What will you do differently?",
}
_SPELLINGS = {
    "what_worked": r"(what)?(work(ed|s)|went(?=well))(well)?|good|keep",
    "what_didnt_work": r"(what)?(did(nt|not)(work|go)(well)?|failed|wentwrong)|bad|problems",
    "surprises": r"(any)?surprises?|whatsurprised(you|me|us)",
    "lessons_learned": r"(key)?(lessons?|learnings)(learn(ed|t)|fornexttime)?|nexttime"
    r"|what.*differently",
}
_HEADINGS = "Use the headings What worked, What did not work, Surprises and Lessons."
_KEYS = "Use whatWorked, whatDidntWork, surprises and lessonsLearned."


def load_retro(argument: str) -> Retro:
    """`argument` is the JSON itself, or a file."""
    if argument.lstrip().startswith(("{", "[")) and not os.path.exists(argument):
        return parse_retro(argument, "--retro")
    return parse_retro(read_text(argument, limit=MAX_BYTES), argument)


def parse_retro(text: str, name: str) -> Retro:
    text = unfenced(text, ("", "json", "yaml", "yml", "markdown", "md"))
    opening = text.lstrip()
    if opening.startswith(("{", "[")) or name.lower().endswith(".json"):
        return _from_mapping(parse_json(text, name), text, name)
    is_yaml = name.lower().endswith((".yaml", ".yml"))
    if not is_yaml and (name.lower().endswith(".md") or opening.startswith(("#", "**"))):
        return _from_markdown(text, name)
    return _from_mapping(parse_yaml(text, name), text, name)


def _part(title: str) -> str | None:
    letters = re.sub("[^a-z]", "", title[:100].lower())
    return next((part for part, rule in _SPELLINGS.items() if re.fullmatch(rule, letters)), None)


def _from_mapping(value: Any, text: str, name: str) -> Retro:
    if isinstance(value, Mapping) and [key.lower() for key in value] == ["retro"]:
        [value] = value.values()
    if not isinstance(value, Mapping):
        raise InputError(name, 1, "a retrospective has named parts", _KEYS)
    retro: Retro = {}
    for key, given in value.items():
        part = _part(key)
        if isinstance(given, list):
            notes = given
        else:
            notes = [given]
        if part is None:
            problem = f"unknown part {shortened(key, 40)!r}"
            raise InputError(name, line_of(text, [key]), problem, _KEYS)
        if any(isinstance(note, list | Mapping) for note in notes):
            fix = "Give it a text or a list of texts, and quote any that holds ': '."
            raise InputError(name, line_of(text, [key]), f"{key} is nested", fix)
        for note in notes:
            _add(retro, part, "" if note is None else str(note))
    return retro


def _from_markdown(text: str, name: str) -> Retro:
    from vibe_hooks.inputs.passages import read_passages

    retro: Retro = {}
    part, found = None, False
    for passage in read_passages(read_outline(text, name)):
        title, _, rest = passage.text.partition(":")
        if named := _part(title):
            part, found = named, True
            _add(retro, part, rest)
        elif passage.kind == "heading":
            part = next(filter(None, map(_part, reversed(passage.headings))), None)
        elif part:
            _add(retro, part, passage.text)
        else:
            if passage.headings:
                place = f"under {passage.headings[-1]!r}"
            else:
                place = "above the headings"
            remark(name, None, f"the text {place} is left out. {_HEADINGS}")
    if not found:
        raise InputError(name, None, "no part of a retrospective", _HEADINGS)
    return retro


def _add(retro: Retro, part: str, note: str) -> None:
    if note.strip():
        retro.setdefault(part, []).append(" ".join(note.split()))
