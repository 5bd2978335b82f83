"""Takes secrets out of a text before it goes anywhere that others may read.

No scanner finds every secret, so store as little of users' text as the job needs. It loads a
library, and is not for the commit path.
"""

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

REDACTED = "[redacted]"

_MIN_VALUE_LENGTH = 6  # a shorter value would be found in ordinary words and figures

# The last word of a name whose value is a secret: `API_TOKEN` and `--db-password`, not
# `max_tokens`, `--token-limit` or `--sort-key`.
_SECRET_WORD = (
    r"(?:passw(?:or)?d|passphrase|(?:db|pg|user|ssh|smtp)[_.-]?(?:pass|pwd?)|secret"
    r"|credentials?|authorization|cookie"
    r"|(?<!eos_)(?<!bos_)(?<!pad_)(?<!unk_)(?<!per_)(?<!per-)(?<!per )(?<!/)token"
    r"|(?:api|access|secret|private|auth|account|service|client|license|signing|encryption"
    r"|master|subscription)[_. -]?key)"
)
_SECRET_NAME = re.compile(rf"(?i)(?:{_SECRET_WORD}|\A-+(?:auth|pass|pw|pwd))\Z")
# In the environment, any key is a credential.
_SECRET_VARIABLE = re.compile(rf"(?i)(?:{_SECRET_WORD}|_key|_pass|_pat|_pw)\Z")
_NUMBER = re.compile(r"[-+]?\d{1,5}(?:\.\d+)?(?:e[-+]?\d+)?%?|true|false|none|null", re.IGNORECASE)

# Every service's key has a long word with a digit or a run of capitals in it.
_KEY_LIKE = re.compile(r"(?<![\w+/=-])(?=[\w+/=-]{12})[\w+/=-]*?(?:\d|[A-Z]{3})")

_VALUE = r"""(?:"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<secret>[^\s"'&]*[^\s"'&,;)}]))"""
_SCHEME = r"(?:(?:bearer|basic|token) +)?"

# The scanner knows the services' own formats. These find a secret of any format by its place.
_PLACES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"""{_SECRET_WORD}\\?["']?\]?[ \t]*(?:=>|[:=]=?)[ \t]*{_SCHEME}{_VALUE}""",
        rf"(?<![\w-])--?[\w-]{{0,40}}{_SECRET_WORD}[ \t]+(?!-){_VALUE}",
        r"\bbearer +(?P<secret>(?=[\w.~+/=-]*[\d_-])[\w.~+/=-]{8,})",
        r"://[^\s/:@]*:(?P<secret>[^\s/]+)@",
        r"https?://(?P<secret>[^\s/:@]{16,})@",
        r"[?&](?:key|sig|signature|auth|x-amz-signature)=(?P<secret>[^\s&\"']+)",
        r"(?<!\S)(?:-u|--user)[ =][^\s:]+:(?P<secret>\S+)",
        r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<secret>.*?)(?:-----END |\Z)",
        # Models' and data hubs' keys, which the scanner does not know yet.
        r"(?<![\w-])(?P<secret>(?:sk-|hf_|gsk_|xai-|github_pat_|AIza)(?=[\w-]*\d)[\w-]{20,})",
    )
]


def redact(text: str) -> str:
    """The text with each secret replaced, wherever in it that secret stands."""
    return _without(text, secrets_in(text))


def redact_arguments(argv: Sequence[str]) -> list[str]:
    """A command line without its secrets, such as the value after `--api-key`."""
    secrets = secrets_in_arguments(argv)
    return [_without(word, secrets) for word in argv]


def redact_output(text: str, argv: Sequence[str]) -> str:
    """What a command printed, also without the secrets that its command line gave it."""
    return _without(text, secrets_in(text) | secrets_in_arguments(argv))


def secrets_in(text: str) -> set[str]:
    """Those that are known by their format or their place, or from the environment."""
    found = {value for value in _environment_secrets() if value in text}
    for pattern in _PLACES:
        for match in pattern.finditer(text):
            found.update(value for value in match.groupdict().values() if value)
    if _KEY_LIKE.search(text):  # loading the scanner takes longer than all the rest of a brief
        for pattern in _service_formats():
            found.update(match[0] for match in pattern.finditer(text))
    return {value for value in found if _could_be_secret(value)}


def secrets_in_arguments(argv: Sequence[str]) -> set[str]:
    found = secrets_in(" ".join(argv))
    for index, word in enumerate(argv):
        name, equals, value = word.partition("=")
        if not equals and word.startswith("-") and index + 1 < len(argv):
            value = argv[index + 1]
        if _SECRET_NAME.search(name) and not value.startswith("--") and _could_be_secret(value):
            found.add(value)
    return found


def _could_be_secret(value: str) -> bool:
    """Not a figure, which a result may report under any name, and not a variable's name."""
    value = value.strip()
    if not value or value.startswith(("$", REDACTED[:-1])):
        return False
    return not _NUMBER.fullmatch(value)


def _without(text: str, secrets: set[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) < _MIN_VALUE_LENGTH:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", REDACTED, text)
        else:
            text = text.replace(secret, REDACTED)
    return text


@cache
def _environment_secrets() -> set[str]:
    found: set[str] = set()
    for name, value in os.environ.items():
        is_path = os.path.isabs(value) and os.path.exists(value)
        if _SECRET_VARIABLE.search(name) and len(value) >= _MIN_VALUE_LENGTH and not is_path:
            found.update((value, quote(value, safe="", errors="surrogateescape")))
    return found


@cache
def _service_formats() -> list[re.Pattern[str]]:
    """The patterns of detect-secrets, without its `verify`, which would ask the services."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    # An address is no secret, and the other two are in `_PLACES`, where only the secret is taken.
    left_out = ("IPPublicDetector", "BasicAuthDetector", "PrivateKeyDetector")
    patterns: list[re.Pattern[str]] = []
    plugins: dict[str, Any] = get_mapping_from_secret_type_to_class()
    for plugin in plugins.values():
        if issubclass(plugin, RegexBasedDetector) and plugin.__name__ not in left_out:
            patterns.extend(plugin().denylist)
    return patterns
