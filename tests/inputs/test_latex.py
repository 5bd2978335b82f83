import random

from vibe_hooks.inputs.latex import read_latex

PIECES = [
    *r"{ } [ ] \ \\ % $ ~ & -- \% \cite \cites \input \url \verb| \iffalse \fi".split(),
    *r"\begin \begin{verbatim} \end{verbatim} \begin{tabular} \end{document} \multicolumn".split(),
    *("\n", "\n\n", " ", "text", "0.5"),
]


def test_broken_latex_is_read_to_its_end_and_keeps_its_lines():
    chance = random.Random(1)
    for _ in range(400):
        source = "".join(chance.choices(PIECES, k=chance.randrange(30)))
        assert len(read_latex(source, "a.tex").lines) == source.count("\n") + 1, source


def test_a_brace_that_is_never_closed_hides_nothing():
    latex = read_latex("\\label{" + "{" * 2000 + "\nIt is 0.9 % a.json#b", "a.tex")
    assert (latex.lines[1], latex.comments) == ("It is 0.9 ", {2: " a.json#b"})
