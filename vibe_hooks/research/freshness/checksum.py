"""The checksum that a saved result carries, by which an edit by hand is seen."""

import hashlib
import json
from collections.abc import Mapping

CHECKSUM = "checksum"


def checksum_of(fields: Mapping[str, object]) -> str:
    """Of every field but the checksum. Spacing and the order of keys do not change it."""
    content = {key: value for key, value in fields.items() if key != CHECKSUM}
    as_read = json.loads(json.dumps(content), parse_int=float)  # a formatter may make 1.0 of 1
    text = json.dumps(as_read, sort_keys=True)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
