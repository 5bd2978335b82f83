import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.inputs import remarks
from vibe_hooks.inputs.markdown import read_items, read_outline, read_rows

BLOCKERS = "## Blockers\n- The oven\n"


@pytest.mark.parametrize(
    "text",
    [
        f"It trips on `<!--`.\n\n{BLOCKERS}## Next\nload --> clean\n",
        f"It trips on <!-- in titles.\n\n{BLOCKERS}## Next\nload --> clean\n",
        f"```html\n<!-- open\n```\n{BLOCKERS}## Next\nload --> clean\n",
        f"<!--\n## Blockers\n- Old\n\n-->\n{BLOCKERS}",
        f"> ## Blockers\n> - Quoted\n\n{BLOCKERS}",
        f"```markdown\n```sh\nls\n```\n## Blockers\n- Quoted\n```\n{BLOCKERS}",
        f"```markdown\n{BLOCKERS}```\n",
        "Blockers\n--------\n• The oven\n",
        "<h2>Blockers</h2>\n- The oven\n",
        "    ## Blockers\n    - The oven\n",
    ],
)
def test_a_section_is_found_whatever_stands_around_it(text):
    found = [part for part in read_outline(text) if part.is_titled("blockers")]
    assert [read_items(part.lines) for part in found] == [["The oven"]]


def test_what_cannot_be_placed_is_named():
    remarks.take()
    [section] = read_outline("| a |\n|---|\n| 1 | 2 |\n\n```\n## Lost\ntext\n", "n.md")
    assert list(read_rows(section)) == [(3, {"a": "1"})]
    assert [line.partition(" ")[0] for line in remarks.take()] == ["n.md:5:", "n.md:3:"]


def test_nesting_that_would_hide_the_rest_is_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        read_outline("- " * 150 + f"a\n\n{BLOCKERS}")
