"""What readers left out of a file, or had to assume. A command prints these when it ends."""

_remarks: dict[str, None] = {}


def remark(name: str, line: int | None, text: str) -> None:
    place = name if line is None else f"{name}:{line}"
    _remarks[f"{place}: {text}"] = None


def take() -> list[str]:
    """The remarks since the last call, each once."""
    taken = list(_remarks)
    _remarks.clear()
    return taken
