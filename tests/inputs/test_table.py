import os
import random
from contextlib import suppress

import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import parse_number
from vibe_hooks.inputs.table import parse_table

SAVED = {
    "plain": "site,dose,cost\nnorth,1.5,1200\nsouth,-2,300\n",
    "semicolons": "site;dose;cost\nnorth;1,5;1.200,0\nsouth;-2;300",
    "tabs": "Site\tDose\tCost\nnorth\t1.5\t1,200.00\nsouth\t(2)\t300\n",
    "declared": "sep=|\nsite|dose|cost\nnorth|1.5|1 200\nsouth|\u22122|300\n",
    "quoted": '"site", "dose", "cost"\n"north", "1.5", "1,200.0"\n"south", "-2", "300"\n',
    "titled": "Trial 4,,\n,,\nsite,dose,cost\nnorth,1.5,1200\n\nsouth,-2,300\n,,\n",
    "commented": "# made by a script\nsite,dose,cost,\nnorth,1.5,1200,\nsouth,-2,300,\n",
    "units": "site,dose,cost\n,mg,[EUR]\nnorth,1.5,1200\nsouth,-2,300\nTotal,-0.5,1500\n",
    "R": '"site" "dose" "cost"\n"1" "north" 1.5 1200\n"2" "south" -2 300\n',
    "R with tabs": "site\tdose\tcost\n1\tnorth\t1.5\t1200\n2\tsouth\t-2\t300\n",
    "R with semicolons": '"site";"dose";"cost"\n"1";"north";1,5;1200\n"2";"south";-2;300\n',
    "Qualtrics": 'site,dose,cost\nWhere?,"How much, in mg?",At what cost?\n'
    + ",".join(['"{""ImportId"":""QID1""}"'] * 3)
    + "\nnorth,1.5,1200\nsouth,-2,300\n",
    "labelled": "site,dose,cost\nSite,Dose in mg,What it cost\nnorth,1.5,1200\nsouth,-2,300\n",
    "markdown": "| site | dose | cost |\n|---|---|---|\n| north | 1.5 | 1200 |\n|south|-2|300|",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table = parse_table(text, "t.csv")
    columns = [table.find("dose"), table.find("COST")]
    assert [[table.number(row, at) for at in columns] for row in table.rows] == [
        [1.5, 1200],
        [-2, 300],
    ]


def test_rows_know_their_lines():
    table = parse_table('a,b\n\n"x\ny",1\nz\n', "t.csv")
    assert table.rows == [(3, ["x\ny", "1"]), (5, ["z", ""])]


def test_a_row_called_total_stays_if_it_adds_up_nothing():
    assert len(parse_table("name,value\nage,3\ndose,4\ntotal,120\n", "t.csv").rows) == 3


def test_one_column_with_decimal_commas():
    table = parse_table("dose\n1,5\n-2,25\n", "t.csv")
    assert [table.number(row, 0) for row in table.rows] == [1.5, -2.25]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a;b\n0,5;1.050\n1,5;0.25\n", [1.05, 0.25]),
        ("a;b\n0.5;1.050\n1.5;2.000.000\n", [1050, 2e6]),
        ("a,b\n1,1.050\n2,2.125\n", [1.05, 2.125]),
        ("a;b\n0,5;1,050\n1,5;2,125\n", [1.05, 2.125]),
        ("a;b\n1;1.050\n2;950\n", None),
        ("a,b\n0.5,1.050\n1.5,950\n", None),
        ("a;b\n0,5;1.050\n1,5;2.125\n", None),
        ('a,b\n0.5,"1,050"\n1.5,"2,125"\n', None),
        ("a;b\n1;1.050\n2;0,5\n3;0.5\n", None),
    ],
)
def test_each_column_says_what_its_marks_are_or_is_refused(text, values):
    table = parse_table(text, "t.csv")
    if values:
        assert [table.number(row, 1) for row in table.rows] == values
    else:
        with pytest.raises(InputError, match=r"t.csv:2: .* a decimal or a thousands"):
            table.number(table.rows[0], 1)


def test_a_long_table_is_read_like_a_short_one():
    lines = ["n,note", *(f"{n},x" for n in range(30_000)), "Total,"]
    lines[9_001:9_001] = ["", "# a pause", "n,note", '7,"two', 'lines"']
    table = parse_table("\n".join(lines), "t.csv")
    assert [row for row in table.rows if row.cells[1] != "x"] == [(9_005, ["7", "two\nlines"])]
    assert (table.size, table.rows[-1].line, len(table.left_out)) == (30_001, 30_006, 3)


def test_a_first_row_of_missing_values_is_no_row_of_units():
    assert len(parse_table("a,b\nNA,NA\n1,2\n3,4\n", "t.csv").rows) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n1,2,3\n4,5\n", "t.csv:3: 3 cells"),
        ("a,b\n1,2,5\n2,3,5\n", "t.csv:2: 3 cells"),
        ('a,b\n1,2\n1,"2\n4,5\n', "t.csv:3: a quote is never closed"),
        ('a,b\n1,"1,234"\n', "t.csv:2: in column b, '1,234' may have a decimal or a thousands"),
        ("a,b\n1,about 2\n", "t.csv:2: in column b, 'about 2' is not a number"),
    ],
)
def test_faults_name_their_line(text, message):
    def read():
        table = parse_table(text, "t.csv")
        return [table.number(row, 1) for row in table.rows]

    with pytest.raises(InputError, match=message):
        read()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 0.001),
        ("0,125", 0.125),
        ("1.234,5", 1234.5),
        ("12 %", 0.12),
        ("3-", -3),
        (".5", 0.5),
    ],
)
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "1e999", "1.2.3", "2024-01-02", "1,23,4"])
def test_what_is_no_number(text):
    with pytest.raises(ValueError, match=r"not a number|too large"):
        parse_number(text)


def test_fuzz_tables():
    rng = random.Random(2)
    for _ in range(1500 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = list(rng.choice(list(SAVED.values())))
        for _ in range(rng.randrange(1, 6)):
            text[rng.randrange(len(text))] = rng.choice([*',;"\n.-%e(9 ', "", "²"])
        with suppress(InputError):
            table = parse_table("".join(text), "t.csv")
            for row in table.rows:
                assert len(row.cells) == len(table.header.cells)
                table.number(row, len(row.cells) - 1)


@pytest.mark.parametrize(
    ("text", "lines", "named"),
    [
        ("x,y\nND,ND\n1,2\n3,5\n", [3, 4], ["line 2 (ND,ND) is left out as units"]),
        ("id,size\n,cm\n1,2\n3,5\n", [3, 4], ["line 2 (cm) is left out as units"]),
        ("seed,auc\n1,0.8\nMean,0.8\n", [2], ["line 3 (Mean,0.8) is left out as a summary"]),
        ("fold,auc\nmean ± std,0.6 ± 0\nf1,0.6\nf2,0.6\n", [3, 4], ["line 2"]),
        ("site,n\nnorth,1\nsouth,3\nAverage,2\nSD,1.4\n", [2, 3], ["line 4", "line 5"]),
        ("name,value\nage,3\nn,40\nmean,0.5\n", [2, 3, 4], []),
        ("Trial 4\n# by hand\na,b\n1,2\na,b\n3,4\n", [4, 6], ["a title", "a comment", "again"]),
    ],
)
def test_a_row_that_is_left_out_is_named(text, lines, named):
    table = parse_table(text, "t.csv")
    assert [row.line for row in table.rows] == lines
    assert all(words in said for words, said in zip(named, table.left_out, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        '[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]',
        "<!DOCTYPE html>\n<p>Not found, sorry</p>\n",
        "# Notes\nWe measured the birds in the spring.\nIt rained.\n",
        "We measured the birds in the spring, and it rained a lot.\nThen we left.\n",
        "1.5,2.5\n3.5,4.5\n",
    ],
)
def test_a_file_that_is_no_table_is_refused(text):
    with pytest.raises(InputError, match=r"not a table|no header"):
        parse_table(text, "t.csv")
