"""Research folders for the tests of the `research` commands."""

import json

from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project


def node(parent="root", status="good", kind="draft", **fields):
    return {"parent_id": parent, "status": status, "node_type": kind, "stage": 1, **fields}


def tree(nodes, **top):
    return json.dumps({"nodes": {"root": {"node_type": "root"}, **nodes}, **top})


def state(body="", **fields):
    return "---\n" + "".join(f"{k}: {v}\n" for k, v in fields.items()) + "---\n" + body


def claim(name, status="UNVERIFIED", confidence=0.5):
    return (
        f"## {name}\n- **Text:** It is so\n- **Status:** {status}\n- **Confidence:** {confidence}\n"
    )


def in_folder(files):
    return {f".vibe-science/{name}": content for name, content in files.items()}


def notebook(root, files):
    for name, text in in_folder(files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return Notebook(Project(WorkTree(str(root))))
