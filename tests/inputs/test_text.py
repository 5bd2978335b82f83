import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.inputs import remarks
from vibe_hooks.inputs.text import SavedText, decode_in_hook, decode_text

TEXT = "## C-001\r\n- **Text:** The café sells more on Mondays\r\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_read_and_written_back_as_it_was_saved(codec):
    content = TEXT.encode(codec)
    remarks.take()
    assert decode_text(content, "a") == decode_in_hook(content, "a") == TEXT.replace("\r", "")
    assert SavedText(content, "a").encoded(TEXT) == content
    assert bool(remarks.take()) == (codec in ("cp1252", "utf-16-be"))


@pytest.mark.parametrize(
    "content", ["Größe\n".encode() + b"caf\xe9\n", "Привет, это тест".encode("cp1251"), bytes(64)]
)
def test_what_would_be_garbled_is_refused(content):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        decode_text(content, "a")
