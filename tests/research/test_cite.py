"""`research cite`, against a stand-in for the registries on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from tests.research.notes import claim, in_folder
from vibe_hooks.research.citations import web
from vibe_hooks.research.citations.arxiv import says_withdrawn
from vibe_hooks.research.citations.bibliography import disagreements, read_bibliography
from vibe_hooks.research.citations.lock import Lookup
from vibe_hooks.research.citations.registries import Registries
from vibe_hooks.research.references import reference_typed

LOCK = ".vibe-science/citations.lock.json"
WORKS = {
    "10.5555/sound": {
        "title": ["On the <i>bills</i> of birds"],
        "author": [{"given": "A.", "family": "M\u00fcller"}],
        "issued": {"date-parts": [[2014, 3]]},
    },
    "10.5555/titled": {"title": ["RETRACTED: On fins"], "issued": {"date-parts": [[None]]}},
    "10.5555/self": {"update-to": [{"DOI": "10.5555/SELF", "type": "retraction"}]},
    "10.5555/notice": {"update-to": [{"DOI": "10.5555/pulled", "type": "retraction"}]},
    "10.5555/topic": {"title": ["Retracted papers are still cited"]},
    "10.5555/pulled": {"title": ["On fins"], "updated-by": [{"type": "retraction", "DOI": "x"}]},
}
SUMMARIES = {
    "11": {"title": "On bills", "pubtype": ["Journal Article"]},
    "12": {"title": "On fins", "pubtype": ["Retracted Publication"]},
}
# Each preprint's comment, and the sizes of its versions in kB.
PREPRINTS = {
    "2101.00001": ("9 pages", [80]),
    "2101.00002": ("Lemma 3 is false", [80, 0]),
    "2101.00003": ("It was withdrawn, and is now mended", [80, 0, 90]),
    "hep-th/9901001": ("This paper has been withdrawn", [80, 1]),
}
RECORD = '<OAI-PMH><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">{}</arXivRaw></OAI-PMH>'
DATA_SET = {"titles": [{"title": "Bills"}], "creators": [{"name": "Lab"}], "publicationYear": 2020}
FEED = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:a="http://arxiv.org/schemas/atom">{}</feed>'
ENTRY = "<entry><id>http://arxiv.org/abs/{}v2</id><title>T</title><a:comment>{}</a:comment></entry>"


def answer(url):
    name, query = unquote(url.path.rpartition("/")[2]), parse_qs(url.query)
    if url.path.startswith("/works/"):
        return (200, json.dumps({"message": WORKS[name]})) if name in WORKS else (404, "Not found.")
    if url.path.startswith("/api/handles/"):
        return (200, '{"responseCode": 1}') if "zenodo" in name else (404, '{"responseCode": 100}')
    if name == "esummary.fcgi":
        unknown = {"error": "cannot get document summary"}
        found = {uid: SUMMARIES.get(uid, unknown) for uid in query["id"][0].split(",")}
        return 200, json.dumps({"result": found})
    if url.path.startswith("/dois/"):
        return 200, json.dumps({"data": {"attributes": DATA_SET}})
    if name == "oai":
        sizes = PREPRINTS[query["identifier"][0].removeprefix("oai:arXiv.org:")][1]
        return 200, RECORD.format("".join(f"<version><size>{n}kb</size></version>" for n in sizes))
    known = [each for each in query["id_list"][0].split(",") if each in PREPRINTS]
    return 200, FEED.format("".join(ENTRY.format(each, PREPRINTS[each][0]) for each in known))


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        scripted = self.server.script.pop(0) if self.server.script else None
        status, body, *headers = scripted or answer(urlsplit(self.path))
        if status is None:
            return  # the connection drops
        self.send_response(status)
        for header in [*headers, ("x-rate-limit-limit", "50"), ("x-rate-limit-interval", "1s")]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def services(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), StandIn)
    server.asked, server.script = [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv(web.MIRROR, f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(web.time, "sleep", waited.append)
    return waited


def statuses(*references):
    return [found.status for _, found in Registries().look_up([*map(reference_typed, references)])]


def test_each_service_tells_found_retracted_and_missing(services):
    three = ["found", "retracted", "not-found"]
    assert statuses("doi:10.5555/sound", "doi:10.5555/pulled", "doi:10.9999/made.up") == three
    [(_, data_set)] = Registries().look_up([reference_typed("10.5281/zenodo.1")])
    assert (data_set.status, data_set.title, data_set.years) == ("found", "Bills", (2020,))
    services.asked.clear()
    assert statuses("pmid:11", "pmid:12", "pmid:13") == three
    ids = ("2101.00001", "hep-th/9901001", "2101.99999", "2113.00001")
    assert statuses(*(f"arxiv:{name}" for name in ids)) == [*three, "not-found"]
    assert len(services.asked) == 4
    assert "2113" not in services.asked[1]


def test_it_waits_as_long_as_it_is_told(services, waits):
    services.script = [(429, "", ("Retry-After", "7")), (503, "")]
    assert statuses("doi:10.5555/sound") == ["found"]
    assert waits == pytest.approx([0, 7, 2], abs=0.9)


def test_a_dropped_connection_is_tried_again_and_ends_nothing(services, waits):
    services.script = [(None, "")] * 5
    assert statuses("10.5555/topic", "10.5555/sound") == ["unchecked", "found"]


def test_a_retraction_is_read_from_the_registries_own_fields():
    names = ("titled", "self", "notice", "topic")
    assert statuses(*(f"10.5555/{name}" for name in names)) == ["retracted"] * 2 + ["found"] * 2
    preprints = ("2101.00002", "10.48550/arXiv.2101.00002", "2101.00003")
    assert statuses(*preprints) == ["retracted", "retracted", "found"]


def test_a_comment_on_another_papers_withdrawal_is_none():
    assert says_withdrawn("The authors withdraw it, as arXiv:2101.00001 has a better proof")
    assert not says_withdrawn("Supersedes arXiv:2101.00001, which has been withdrawn")
    assert not says_withdrawn("This paper supersedes one that was withdrawn")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            r"title={On the {B}ills of \emph{birds}}, "
            r"author={M{\"u}ller, A. and others}, year=2015",
            "",
        ),
        ("TITLE = {On the bills}, author = {Anna Mueller and B. Li}, date = {2014-03}", ""),
        ("title={A survey of moss}, author={{The Moss Survey}}", "title"),
        ("author={Stone, A. and Li, B.}", "authors"),
        ("author={Li, B. and Stone, A. and Reed, C.}", "authors"),
        ("year={2021}", "year"),
        ("title={Moss}, year={2021}, differs={The second edition}", ""),
    ],
)
def test_an_entry_is_compared_with_the_registrys_record(fields, expected):
    [entry] = read_bibliography(f"@article{{a, {fields}}}")
    authors = ("M\u00fcller", "Li", "Vance")
    answer = Lookup(
        "found", "Crossref", "On the bills of birds: a survey", "", "", authors, (2014,)
    )
    assert [clause.split()[1] for clause in disagreements(entry, answer)] == expected.split()


def test_the_papers_citations_are_checked_by_the_gate(repo):
    bibliography = """\
@article{good, title={On the bills of birds}, url={https://example.org/doi/10.5555/sound/full}}
@article{invented, title={Moss points north}, author={Stone, A.}, doi={10.5555/sound}}
@article{pulled, doi={10.5555/pulled}, note={Retracted}}
@article{unused, doi={10.9999/never.asked}}
@book{old, title={Moss}}
"""
    paper = "\\documentclass{article}\n\\cite{good,invented,pulled,old}\n\\cite{lost}\n"
    repo.write(in_folder({"CLAIM-LEDGER.md": ""}))
    repo.write({"paper/main.tex": paper + "\\bibliography{refs}\n", "paper/refs.bib": bibliography})
    said = repo.json("research", "cite", check=False)
    assert [row["id"] for row in said["citations"]] == ["doi:10.5555/pulled", "doi:10.5555/sound"]
    assert said["without_id"] == ["old"]
    places = [(problem["path"], problem["line"]) for problem in said["problems"]]
    assert places == [("paper/main.tex", 3), ("paper/refs.bib", 2)]
    assert repo.vibe("gates", "L0", check=False).stdout.count("error [gate-L0]") == 2


def test_a_lock_without_authors_and_years_opens_and_is_completed(repo):
    entry = {"status": "found", "source": "Crossref", "title": "On <i>bills</i>", "note": ""}
    lock = {"schema_version": 1, "citations": {"doi:10.5555/sound": entry | {"checked_on": "2025"}}}
    bibliography = "@article{a, title={On bills}, year=1990, doi={10.5555/sound}}"
    repo.write({LOCK: json.dumps(lock), "refs.bib": bibliography})
    assert repo.json("gates", "L0")["gates"][0]["status"] == "pass"
    assert "its year is 2014" in repo.vibe("research", "cite", check=False).stdout


@pytest.mark.parametrize(
    ("script", "requests"),
    [([(500, "")] * 9, 4), ([(403, "")] * 9, 1), ([(429, "", ("Retry-After", "3600"))], 1)],
)
def test_a_service_that_fails_is_left_alone(services, waits, script, requests):
    services.script = script
    assert statuses("doi:10.9999/a", "doi:10.9999/b") == ["unchecked"] * 2
    assert len(services.asked) == requests


@pytest.mark.parametrize("status", [200, 404])
def test_a_page_that_is_no_answer_proves_nothing(services, waits, status):
    services.script = [(status, "<html>Please log in</html>")] * 9
    assert statuses("doi:10.9999/a", "pmid:13", "arxiv:2101.99999") == ["unchecked"] * 3


def test_the_gate_reads_the_lock_offline(repo, services):
    ledger = claim("C-001") + "- **Evidence:** doi:10.9999/made.up.2031, PMID 11\n"
    ledger += claim("C-002", "KILLED") + "- **Evidence:** doi:10.9999/old\n"
    paper = "As 10.5555/pulled shows.\nThe retracted PMID:12 did not.\n"
    repo.write(in_folder({"CLAIM-LEDGER.md": ledger, "RQ-001/09-writeup/paper.md": paper}))
    assert repo.json("gates", "L0")["gates"][0]["status"] == "needs-review"
    assert repo.vibe("research", "cite", check=False).returncode == 1
    services.asked.clear()
    said = repo.vibe("gates", "L0", check=False).stdout
    assert said.count("error [gate-L0]") == 2
    assert "doi:10.9999/made.up.2031 does not exist" in said
    assert "doi:10.5555/pulled is retracted" in said

    repo.write(in_folder({"CLAIM-LEDGER.md": "", "RQ-001/09-writeup/paper.md": "PMID 11\n"}))
    repo.vibe("research", "cite")
    assert repo.json("gates", "L0")["gates"][0]["status"] == "pass"
    repo.write(in_folder({"RQ-001/FINDINGS.md": "See 10.5555/sound.\n"}))
    assert repo.json("gates", "L0")["gates"][0]["status"] == "needs-review"
    assert services.asked == []

    before = (repo.path / LOCK).read_bytes()
    services.script = [(403, "")] * 9
    done = repo.vibe("research", "cite", "--refresh", check=False)
    assert (done.returncode, (repo.path / LOCK).read_bytes()) == (2, before)
    assert "could not be asked" in done.stdout
