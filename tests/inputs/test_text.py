import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.inputs import remarks
from vibe_hooks.inputs.text import SavedText, decode_in_hook, decode_text, searchable_text

TEXT = "## C-001\r\n- **Text:** The café sells more on Mondays\r\n"
SAVED = {
    "utf-8": TEXT.encode(),
    "cp1252": TEXT.encode("cp1252"),
    **{
        f"{codec} with a mark": f"\ufeff{TEXT}".encode(codec)
        for codec in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
    },
}


@pytest.mark.parametrize("name", SAVED)
def test_text_is_read_and_written_back_as_it_was_saved(name):
    content = SAVED[name]
    remarks.take()
    assert decode_text(content, "a") == decode_in_hook(content, "a") == TEXT.replace("\r", "")
    assert searchable_text(content) == TEXT.replace("\r", "")
    assert SavedText(content, "a").encoded(TEXT) == content
    assert bool(remarks.take()) == (name == "cp1252")


@pytest.mark.parametrize("text", ["", "µ", "gene,dose\nTNF\u03b1,1\nNF\u03baB,2\n", "日本"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_short_text_is_never_taken_for_another_encoding(text, codec, capsys):
    remarks.take()
    assert decode_text(text.encode(codec), "a") == text
    assert (remarks.take(), capsys.readouterr().err) == ([], "")


@pytest.mark.parametrize(
    "content",
    [
        bytes(64),
        TEXT.encode("utf-16-le"),
        "あいう、テスト".encode("shift_jis"),
        TEXT.encode("utf-8-sig") + b"caf\xe9\n",
    ],
)
def test_what_would_be_garbled_is_refused(content):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        decode_text(content, "a")
