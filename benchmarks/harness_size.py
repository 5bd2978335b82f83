"""The harness on a million simulated rows, and on two confounders of 1,400 categories each.

Usage: python -m benchmarks.harness_size
"""

import numpy as np

from benchmarks.timing import Verdicts, clean_installation, megabytes, ratio, seconds

BARE_PASS = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='')): pass"


def write_table(path, rows, sites, batches):
    chance = np.random.default_rng(1)
    age = chance.integers(20, 80, size=rows)
    site, batch = chance.integers(sites, size=rows), chance.integers(batches, size=rows)
    dose = age / 50 + chance.normal(size=rows)
    pain = dose + age / 50 + chance.normal(size=sites)[site] + chance.normal(size=rows)
    with path.open("w") as file:
        file.write("dose,pain,age,site,batch\n")
        for row in zip(dose, pain, age, site, batch, strict=True):
            file.write("{:.4f},{:.4f},{},s{},b{}\n".format(*row))


def main():
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        harness = [python, "-m", "vibe_hooks", "research", "harness", "--no-save"]
        harness += ["--exposure=dose", "--outcome=pain", "--data=t.csv", "--adjust"]
        write_table(folder / "t.csv", 1_000_000, 20, 3)
        long = [*harness, "age", "site"]
        bare = [python, "-c", BARE_PASS, "t.csv"]
        times = ratio(lambda: seconds(long, folder), lambda: seconds(bare, folder), rounds=3)
        verdicts.at_most("a million rows / a bare csv.reader pass", times, 25)
        verdicts.at_most("a million rows, MB", megabytes(long, folder), 400)
        write_table(folder / "t.csv", 20_000, 1400, 1400)
        wide = megabytes([*harness, "site", "batch"], folder)
        verdicts.at_most("two confounders of 1,400 categories in 20,000 rows, MB", wide, 300)
    verdicts.exit()


if __name__ == "__main__":
    main()
