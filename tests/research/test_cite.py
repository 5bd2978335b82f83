"""`research cite`, against a stand-in for the four services on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from tests.research.notes import claim, in_folder
from vibe_hooks.research.citations import web
from vibe_hooks.research.citations.references import references_in
from vibe_hooks.research.citations.registries import Registries

LOCK = ".vibe-science/citations.lock.json"
WORKS = {
    "10.5555/sound": {"title": ["On bills"]},
    "10.5555/pulled": {"title": ["On fins"], "updated-by": [{"type": "retraction", "DOI": "x"}]},
}
SUMMARIES = {
    "11": {"title": "On bills", "pubtype": ["Journal Article"]},
    "12": {"title": "On fins", "pubtype": ["Retracted Publication"]},
}
COMMENTS = {"2101.00001": "9 pages", "hep-th/9901001": "This paper has been withdrawn"}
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
    known = [each for each in query["id_list"][0].split(",") if each in COMMENTS]
    return 200, FEED.format("".join(ENTRY.format(each, COMMENTS[each]) for each in known))


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        scripted = self.server.script.pop(0) if self.server.script else None
        status, body, *headers = scripted or answer(urlsplit(self.path))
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
    return [found.status for _, found in Registries().look_up(references)]


@pytest.mark.parametrize(
    ("text", "references"),
    [
        ("(doi:10.1016/S0140-6736(97)11096-0).", "doi:10.1016/s0140-6736(97)11096-0"),
        ("[a](https://doi.org/10.5555/a%3Cb), **10.5555/c**", "doi:10.5555/a<b doi:10.5555/c"),
        ("doi = {10.5555/a\\_b}, https://example.org/10.5555/a/full", "doi:10.5555/a_b"),
        ('PMID: 0123, "pmid": "7", pubmed.ncbi.nlm.nih.gov/8/', "pmid:123 pmid:7 pmid:8"),
        ("arXiv:2101.00001v3 arxiv.org/abs/math.GT/0309136", "arxiv:2101.00001 arxiv:math/0309136"),
        ("110.5555/2 of 2101.00001", ""),
    ],
)
def test_ids_are_found_however_they_are_written(text, references):
    assert list(references_in(text)) == references.split()


def test_each_service_tells_found_retracted_and_missing(services):
    three = ["found", "retracted", "not-found"]
    assert statuses("doi:10.5555/sound", "doi:10.5555/pulled", "doi:10.9999/made.up") == three
    assert statuses("doi:10.5281/zenodo.1") == ["found"]
    services.asked.clear()
    assert statuses("pmid:11", "pmid:12", "pmid:13") == three
    ids = ("2101.00001", "hep-th/9901001", "2101.99999", "2113.00001")
    assert statuses(*(f"arxiv:{name}" for name in ids)) == [*three, "not-found"]
    assert len(services.asked) == 2
    assert "2113" not in services.asked[1]


def test_it_waits_as_long_as_it_is_told(services, waits):
    services.script = [(429, "", ("Retry-After", "7")), (503, "")]
    assert statuses("doi:10.5555/sound") == ["found"]
    assert waits == pytest.approx([0, 7, 4], abs=0.9)


@pytest.mark.parametrize(
    ("script", "requests"),
    [([(500, "")] * 9, 3), ([(403, "")] * 9, 1), ([(429, "", ("Retry-After", "3600"))], 1)],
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
    assert repo.json("gates", "L0")["gates"][0]["status"] == "not-due"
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
