"""Small pieces of wording, and the guard between users' text and a terminal."""


def printable(text: str) -> str:
    """Return one line in which control, bidi and undecodable characters are spelled out."""
    if text.isprintable():
        return text
    return "".join(map(_spelled, text))


def printable_lines(text: str) -> str:
    """Like `printable`, but keep line breaks and tabs."""
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))


def _spelled(char: str) -> str:
    # Joiners and wide spaces are ordinary in emoji and in many scripts.
    if char.isprintable() or char in "\u00a0\u200c\u200d\u3000":
        return char
    return ascii(char)[1:-1]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 commit`, `2 commits`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def and_more(rest: int) -> str:
    return f"and {rest:,} more"


def listed(names: "list[str] | tuple[str, ...]", most: int = 5) -> str:
    """`a, b, c and 2 more`."""
    shown = ", ".join(names[:most])
    if len(names) <= most:
        return shown
    return f"{shown} {and_more(len(names) - most)}"


def ordinal(number: int) -> str:
    if 11 <= number % 100 <= 13:
        return f"{number}th"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def duration(seconds: float) -> str:
    """`40 s`, `12 min`, `2 h 05 min`, `3 days`."""
    minutes = round(seconds / 60)
    if seconds < 60:
        return f"{max(0, round(seconds))} s"
    if minutes < 100:
        return f"{minutes} min"
    if minutes < 48 * 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{round(minutes / 1440)} days"


def shortened(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    return text[: max(0, width - 3)] + "..."


def shell_word(word: str) -> str:
    """Quote for a POSIX shell. Unlike `shlex.quote`, the result is always safe to print."""
    if word and all(char.isalnum() or char in "@%+=:,./-_" for char in word):
        return word
    if word.isprintable():
        return "'" + word.replace("'", "'\\''") + "'"
    raw = word.encode("utf-8", "surrogateescape")
    spelled = (chr(b) if 32 <= b < 127 and b not in b"'\\" else f"\\x{b:02x}" for b in raw)
    return "$'" + "".join(spelled) + "'"
