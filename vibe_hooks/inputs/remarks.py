"""What readers left out of a file, or had to assume. A command prints these when it ends."""

_remarks: dict[str, None] = {}


def remark(name: str, line: int | None, text: str) -> None:
    if line is not None:
        name = f"{name}:{line}"
    _remarks[f"{name}: {text}"] = None


def take() -> list[str]:
    """The remarks since the last call, each once."""
    taken = list(_remarks)
    _remarks.clear()
    return taken
