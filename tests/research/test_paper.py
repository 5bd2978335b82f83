"""Papers anywhere in the repository: their parts, their citations and their numbers."""

import json
import shutil
import subprocess

import pytest

from tests.research.notes import in_folder
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.paper.check import check_papers
from vibe_hooks.research.paper.sources import papers
from vibe_hooks.research.project import Project

FIT = json.dumps({"n": 2892, "d": 0.45, "ci": [-0.125, 0.6], "p_value": 3.1e-5})
DOCUMENT = (
    "\\documentclass{article}\n\\input{result-numbers}\n\\begin{document}\n%s\n\\end{document}\n"
)


def project_with(tmp_path, files):
    for path, text in (in_folder({"STATE.md": ""}) | {"fit.json": FIT} | files).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    return Project(WorkTree(str(tmp_path)))


@pytest.mark.parametrize(
    ("latex", "is_right"),
    [
        (r"It rose by 45 % fit.json#d", False),
        (r"It rose by 45\% % fit.json#d", True),
        (r"by \SI{45}{\percent}~\cite[p.~7]{doe2020} (Fig.~\ref{f2}). % fit.json#d", True),
        (r"by 45\,\% % source: fit.json#d", True),
        (r"Among 2{,}892 % fit.json#n", True),
        (r"Among $n = 2\,892$ % fit.json#n", True),
        (r"Among \num{2893} % fit.json#n", False),
        (r"from $-$0.13 % fit.json#ci[0]", True),
        (r"from 0.13 % fit.json#ci[0]", False),
        (r"$p = 3.1 \times 10^{-5}$ % fit.json#p_value", True),
        (r"$p=3.1\cdot10^{-4}$ % fit.json#p_value", False),
        (r"$p \leq 0.001$ (\texttt{fit.json\#p\_value})", True),
        (
            r"A & \textbf{0.45} & $-0.13$--0.60 \\[2pt] % fit.json#d, fit.json#ci.0, fit.json#ci.1",
            True,
        ),
        (r"A & 0.45 & 0.60 & $-0.13$ \\ % fit.json#d, fit.json#ci.0, fit.json#ci.1", False),
        (r"\url{https://example.org/a%20b} gives 0.9 % fit.json#d", False),
        ("\\newcommand{\\be}{\\begin{equation}}\nIt is 0.9 % fit.json#d", False),
        ("% It was 0.9 % fit.json#d", True),
        ("\\iffalse\nIt was 0.9 % fit.json#d\n\\fi", True),
        ("\\begin{verbatim}\n0.9 % fit.json#d\n\\end{verbatim}", True),
    ],
)
def test_a_number_in_latex_is_read_as_it_is_printed(tmp_path, latex, is_right):
    project = project_with(tmp_path, {"any/where.tex": f"One\n\ntwo.\n\n{latex}\nwords."})
    lines = {finding.line for finding in check_papers(Notebook(project)).findings}
    assert lines == (set() if is_right else {5 + latex.count("\n")})


def test_a_latex_paper_has_its_parts_and_citations(tmp_path):
    body = "\\include{parts/one}\n%\\input{old}\n\\citep[see][p.~2]{a, b}\n\\bibliography{../refs}"
    files = {
        "ms/main.tex": DOCUMENT % body,
        "ms/parts/one.tex": "\\newcommand{\\c}[1]{\\cite{#1}}\n\\input parts/two\n\\cites{c}{d}",
        "ms/parts/two.tex": "\\input{main}\\cite{own,% gone,\n e}\\bibitem{own}",
        "ms/archive/v1.tex": "It was 0.9 % fit.json#d",
        "refs.bib": "",
    }
    [paper] = papers(project_with(tmp_path, files))
    assert paper.files == ["ms/main.tex", "ms/parts/one.tex", "ms/parts/two.tex"]
    assert paper.bibliographies == ["refs.bib"]
    cited = [(each.key, each.line) for each in paper.citations]
    assert cited == [("a", 6), ("b", 6), ("c", 3), ("d", 3), ("e", 1)]


def test_quarto_and_markdown_are_papers_and_a_readme_is_none(tmp_path):
    files = {
        "q/_quarto.yml": "bibliography: lit/all.bib\n",
        "q/lit/all.bib": "",
        "q/index.qmd": "[@a; -@b] in @fig-x, me@x.org `@c`\n{{< include _p.md >}}",
        "q/_p.md": "As @d. It is 0.9 <!-- fit.json#d -->",
        "docs/summary.md": "Of 2,000 (fit.json#n) people, says @ann.",
        "README.md": "Step 2 (package.json#scripts), and see fit.json#d.",
    }
    project = project_with(tmp_path, files)
    cited = {paper.path: [each.key for each in paper.citations] for paper in papers(project)}
    assert cited == {"docs/summary.md": [], "q/index.qmd": ["a", "b", "d"]}
    assert papers(project)[1].bibliographies == ["q/lit/all.bib"]
    wrong = [finding.path for finding in check_papers(Notebook(project)).findings]
    assert wrong == ["docs/summary.md", "q/_p.md"]


def table(slope):
    return "x,y\n" + "".join(f"{n % 2},{slope * (n % 2) + n * 7 % 10 / 10}\n" for n in range(1200))


def problems(repo):
    [gate] = repo.json("gates", "DQ4", check=False)["gates"]
    return json.dumps(gate) if gate["status"] != "pass" else ""


def test_the_results_reach_the_paper_by_name_and_stay_fresh(repo):
    repo.vibe("research", "init", "Does it help?")
    names = ("C-001.effect", "C-001.interval", "C-001.n", "fit.d_percent", "fit.ci_0")
    printed = " ".join(f"\\result{{{name}}}" for name in names)
    quarto = {"q/a.qmd": "{{< var results.C-001.effect >}}", "q/_variables.yml": "mine: 1 # kept"}
    repo.write({"d.csv": table(-2), "fit.json": FIT, "p/main.tex": DOCUMENT % printed} | quarto)
    analysis = [
        "research",
        "harness",
        "--data=d.csv",
        "--exposure=x",
        "--outcome=y",
        "--randomised",
    ]
    repo.vibe(*analysis, "--claim=x lowers y")
    assert "which p/result-numbers.tex lacks" in problems(repo)
    values = repo.json("research", "numbers")["values"]
    assert (values["C-001.effect"], values["C-001.n"], values["fit.d_percent"]) == (
        "-1.900",
        "1,200",
        "45.0",
    )
    assert (repo.path / "q/_variables.yml").read_text().startswith("mine: 1 # kept\n")
    assert (values["fit.ci_0"], problems(repo)) == ("-0.125", "")
    if shutil.which("latex"):
        subprocess.run(["latex", "-halt-on-error", "main"], cwd=repo.path / "p", check=True)
        assert "No result" not in (repo.path / "p/main.log").read_text()
    repo.write({"d.csv": table(-3)})
    assert "which is stale: d.csv has changed" in problems(repo)
    repo.vibe(*analysis)
    assert problems(repo).count("C-001.effect is now -2.900") >= 2
    repo.vibe("claims", "set", "C-001", "ARTIFACT")
    assert "The paper prints C-001.effect, but C-001 is" in problems(repo)
