from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.project import Project


def test_only_the_star_is_a_wildcard_in_a_name(repo):
    names = ["RQ-001-dose[mg]/02-analysis/a.json", "RQ-001-dosem/02-analysis/a.json", "why?.md"]
    repo.write({f".vibe-science/{name}": "" for name in [*names, "whys.md"]})
    project = Project(WorkTree(str(repo.path), None), ".vibe-science")
    assert project.glob("rq_001_DOSE[mg]/*.json") == [names[0]]
    assert project.glob("why?.md", "*/a.json", "*.json") == names
