"""References, as people write them."""

import pytest

from vibe_hooks.research.references import Reference, is_cited_in, reference_typed, references_in

ECOLOGY = "10.1890/0012-9658(2002)083[2248:esorwd]2.0.co;2"
WILEY = "10.5555/(sici)1097-0001(19970515)16:9<981::aid-x510>3.0.co;2-n"
WRITTEN = [
    ("(doi:10.1016/S0140-6736(97)11096-0).", "doi:10.1016/s0140-6736(97)11096-0"),
    (f"[see {ECOLOGY.upper()}]", f"doi:{ECOLOGY}"),
    (f"{WILEY}; 10.5555/a;10.5555/b", f"doi:{WILEY} doi:10.5555/a doi:10.5555/b"),
    (WILEY.replace("<", r"{\textless}").replace(">", r"{\textgreater}"), f"doi:{WILEY}"),
    ("https://doi.org/" + WILEY.replace("<", "%3C").replace(">", "%3e"), f"doi:{WILEY}"),
    ("[10.5555/a](https://doi.org/10.5555/a), **10.5555/c**", "doi:10.5555/a doi:10.5555/c"),
    (r"doi = {10.5555/a\_b}, doi={10.5555/a{\_}c}", "doi:10.5555/a_b doi:10.5555/a_c"),
    (
        "https://doi.org/10.5555/a?utm_source=x doi.org/10.5555/b#Sec2",
        "doi:10.5555/a doi:10.5555/b",
    ),
    ("\u201cdoi:10.5555/a\u201d 10.5555/b\u2014so", "doi:10.5555/a doi:10.5555/b"),
    ("10.5555/a\u3002 10.5555/b---so 10.5555/c[^1]", "doi:10.5555/a doi:10.5555/b doi:10.5555/c"),
    ("doi=10.5555/a _10.5555/b_ <b>10.5555/c</b>", "doi:10.5555/a doi:10.5555/b doi:10.5555/c"),
    ("10.1007/s00442\u2013011\u20131987-3", "doi:10.1007/s00442-011-1987-3"),
    ("https://dl.acm.org/doi/pdf/10.1145/1.2", "doi:10.1145/1.2"),
    ("https://onlinelibrary.wiley.com/doi/10.1111/j.1.x/abstract", "doi:10.1111/j.1.x"),
    ("https://link.springer.com/content/pdf/10.1007%2Fs1-2.pdf", "doi:10.1007/s1-2"),
    ("https://journals.plos.org/x/article/file?id=10.1371/j.p.1&type=a", "doi:10.1371/j.p.1"),
    ("https://iopscience.iop.org/article/10.1088/1748/ab12/meta", "doi:10.1088/1748/ab12"),
    ("https://www.biorxiv.org/content/10.1101/2020.01.02.3v2.full.pdf", "doi:10.1101/2020.01.02.3"),
    ("https://academic.oup.com/nar/article/doi/10.1093/nar/gk1/6123456", "doi:10.1093/nar/gk1"),
    ("https://www.nature.com/articles/s41586-020-2649-2.pdf", "doi:10.1038/s41586-020-2649-2"),
    ('PMID: 0123, "pmid": "7", https://pubmed.ncbi.nlm.nih.gov/8/', "pmid:123 pmid:7 pmid:8"),
    ("arXiv:2101.00001v3 arxiv.org/abs/math.GT/0309136", "arxiv:2101.00001 arxiv:math/0309136"),
    ("https://arxiv.org/html/2401.99991v1 eprint={1401.9999}", "arxiv:2401.99991 arxiv:1401.9999"),
    ("journal = {CoRR}, volume = {abs/1810.04805}", "arxiv:1810.04805"),
    ("PMC123, ISBN 978-0-00-000000-2, GSE1234", "pmc:123 isbn:9780000000002 accession:GSE1234"),
    ("(see https://example.org/A_(b)?c=1).", "https://example.org/A_(b)?c=1"),
    ("110.5555/2 of 2101.00001 in results/10.5555/a.csv", ""),
]


@pytest.mark.parametrize(("text", "references"), WRITTEN)
def test_an_id_has_one_spelling_however_it_is_written(text, references):
    assert [str(reference) for reference in references_in(text)] == references.split()


def test_an_id_that_stands_alone_needs_no_label():
    assert reference_typed(" 123 ") == Reference("pmid", "123")
    assert reference_typed("2101.00001v2") == Reference("arxiv", "2101.00001")
    assert reference_typed("results.csv") is None


@pytest.mark.parametrize(
    ("name", "text", "is_cited"),
    [
        ("doi:10.5555/a", "https://doi.org/10.5555/A", True),
        ("10.5555/a", "doi:10.5555/a.", True),
        ("10.5555/a", "doi:10.5555/ab 10.5555/a.b", False),
        ("10.1890/0012-9658(2002)083[2248:esorwd", ECOLOGY, True),
        ("https://arxiv.org/abs/2101.00001", "arXiv:2101.00001", True),
        ("https://example.org/a", "https://example.org/A", True),
        ("pmid:012", "PMID 012", True),
        ("arxiv:2101.00001", "arXiv:2101.00002", False),
    ],
)
def test_a_stored_name_is_found_in_any_spelling(name, text, is_cited):
    assert is_cited_in(name, text) is is_cited
