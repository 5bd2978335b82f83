"""What search by meaning adds to search by words: `python -m benchmarks.recall`.

It needs the extra `recall` and its model. `recall.tsv` has 40 texts, each with a paraphrase and a
query in its own words, and 10 queries that fit none. A model wrote them all.
"""

import csv
import sys
from pathlib import Path

from benchmarks.timing import Verdicts
from vibe_hooks.learnings.meaning import load_encoder, ranked


def main() -> None:
    with open(Path(__file__).with_suffix(".tsv"), encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    known = [row for row in rows if row["text"]]
    texts, no_bodies = [row["text"] for row in known], [""] * len(known)
    model = load_encoder() or sys.exit("First run: vibe-hooks learnings --download-model")
    verdicts = Verdicts()
    verdicts.note("by chance, among the first 3", 3 / len(known))
    for way, encoder in (("words", None), ("words and meaning", model)):
        for column in ("paraphrase", "in_its_words"):
            answers = [ranked(row[column], texts, no_bodies, encoder) for row in known]
            for first in (1, 3):
                share = sum(at in found[:first] for at, found in enumerate(answers)) / len(known)
                verdicts.note(f"{way}, {column.replace('_', ' ')}: among the first {first}", share)
        strays = [row["paraphrase"] for row in rows if not row["text"]]
        answered = sum(bool(ranked(query, texts, no_bodies, encoder)) for query in strays)
        verdicts.note(f"{way}: queries that fit nothing and get an answer", answered / len(strays))


if __name__ == "__main__":
    main()
