"""The rules of docs/architecture.md."""

import ast
import graphlib
import re
import sys
import tomllib
from collections import Counter

from tests.sandbox import PROJECT

PACKAGE = PROJECT / "vibe_hooks"
PAGE = (PROJECT / "docs/architecture.md").read_text()
LAYERS = ["", *re.findall(r"^\| `(\w+)(?:/|\.py)` \|", PAGE, re.MULTILINE)]
MODULES = {
    ".".join(path.relative_to(PROJECT).with_suffix("").parts): ast.parse(path.read_text())
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            named = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in MODULES else node.module for name in named)


def nodes(kind):
    for module, tree in MODULES.items():
        yield from ((module, node) for node in ast.walk(tree) if isinstance(node, kind))


def layer(module):
    parts = module.split(".")
    return LAYERS.index(parts[1] if parts[1:] and parts[1] in LAYERS else "")


def test_the_page_lists_every_folder():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS[1:]) - {
        "settings"
    }


def test_imports_point_one_way():
    upwards = [
        (module, target)
        for module in MODULES.keys() - {"vibe_hooks.__main__"}
        for target in imports(module)
        if target in MODULES and layer(target) > layer(module)
    ]
    assert upwards == []


def test_no_modules_import_each_other():
    graph = {module: set(imports(module)) & MODULES.keys() for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_packages_import_nothing():
    assert [name for name in MODULES if name.endswith("__init__") and any(imports(name))] == []


def test_only_the_command_line_knows_click():
    users = {module.split(".")[1] for module in MODULES if "click" in imports(module)}
    assert users == {"cli"}


def test_only_the_lookup_of_citations_opens_a_connection():
    network = {"socket", "ssl", "http", "urllib.request", "requests", "ftplib", "smtplib"}
    for module in MODULES.keys() - {"vibe_hooks.research.citations.web"}:
        names = set(imports(module))
        assert not network & (names | {name.partition(".")[0] for name in names}), module


def test_dependencies_are_declared_and_used():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["recall"]
    names = {re.match(r"[\w-]+", requirement)[0].lower() for requirement in declared}
    used = {name.partition(".")[0] for module in MODULES for name in imports(module)}
    modules = {
        "beautifulsoup4": "bs4",
        "markdown-it-py": "markdown_it",
        "python-dateutil": "dateutil",
    }
    assert {modules.get(name, name.replace("-", "_")) for name in names} == (
        used - sys.stdlib_module_names - {"vibe_hooks"}
    )


def test_a_class_name_has_one_meaning():
    counts = Counter(node.name for _, node in nodes(ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_a_class_says_what_it_is():
    assert [node.name for _, node in nodes(ast.ClassDef) if not ast.get_docstring(node)] == []


def test_git_commands_stay_in_their_folder():
    outside = [
        (module, node.lineno)
        for module, node in nodes(ast.Call)
        if re.search(r"(^Process|repo\.(ask|run|rows|start))$", ast.unparse(node.func))
        and not module.startswith("vibe_hooks.git.")
    ]
    assert outside == []


def test_no_journal_kind_is_spelled_at_its_use():
    spelled = [
        (module, node.lineno)
        for module, node in nodes(ast.Call)
        if re.search(r"(?i)journal.*\.(append|extend|read|recent)$", ast.unparse(node.func))
        and any(isinstance(argument, ast.Constant) for argument in node.args)
    ]
    assert spelled == []
