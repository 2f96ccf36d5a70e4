"""The vote and the laws at Lemma 1's constants, beside icepool: `python -m benchmarks.laws`.

Each job runs once in a fresh process. icepool gives the joint law of the largest count and its
outcome, and its answer is compared with ours for the same tie rule.
"""

import statistics
from collections import Counter
from fractions import Fraction

import icepool

import verify
from benchmarks.measure import measured
from verify.display import table
from verify.files import bundled

SIZES = ((6, 300), (10, 160), (20, 100))


def by_icepool(m: int, k: int) -> list[Fraction]:
    # It gives a tie to the largest outcome, which here is the heaviest, as `lowest` does.
    pairs = icepool.Die({weight: weight for weight in range(1, m + 1)}).pool(k)
    joint = pairs.largest_count_and_outcome()
    wins: Counter[int] = Counter()
    for (_, outcome), quantity in joint.items():
        wins[outcome] += quantity
    return [Fraction(wins[weight], joint.denominator()) for weight in range(m, 0, -1)]


def exactly(m: int, k: int, ties: str) -> list[Fraction | None]:
    law = verify.vote(range(m, 0, -1), k, Fraction(1, k), ties=ties, exact=True).law
    return [law[str(output)].exact for output in range(m)]


def vote_width(weights: range, k: int) -> float:
    return float(max(p.width for p in verify.vote(weights, k, "1/10").law.values()))


def law_width(name: str) -> float:
    result = verify.law(bundled("models") / name)
    return float(max(p.width for p in (*result.learner_law.values(), *result.law.values())))


def main() -> None:
    verify.law(bundled("models") / "thresholds.toml")  # Imports are not timed, for either side.
    rows, ratios, baseline = [["m, k", "icepool s", "first s", "ratio", "lowest s", "ratio"]], [], 0
    for m, k in SIZES:
        theirs = measured(by_icepool, m, k)
        first, lowest = (measured(exactly, m, k, ties) for ties in ("first", "lowest"))
        assert lowest.result == theirs.result
        baseline = baseline or theirs.seconds
        ratios.append([theirs.seconds / ours.seconds for ours in (first, lowest)])
        figures = (theirs.seconds, first.seconds, ratios[-1][0], lowest.seconds, ratios[-1][1])
        rows.append([f"{m}, {k}", *(f"{x:.2f}" for x in figures)])
    means = [f"{statistics.geometric_mean(column):.0f}" for column in zip(*ratios, strict=True)]
    print(table([*rows, ["geometric mean", "", "", means[0], "", means[1]]]), end="\n\n")
    jobs = {
        "weights 10 … 1, k = 10,000": (vote_width, range(10, 0, -1), 10_000),
        "weights 100 … 91, k = 10,000": (vote_width, range(100, 90, -1), 10_000),
    }
    jobs |= {path.name: (law_width, path.name) for path in bundled("models").glob("lemma1*")}
    rows = [["", "width", "s", "time / icepool's at (6, 300)", "MiB"]]
    for name, job in sorted(jobs.items()):
        run = measured(*job)
        share = f"{run.seconds / baseline:.3f}"
        rows.append([name, f"{run.result:.0e}", f"{run.seconds:.2f}", share, f"{run.mib:.0f}"])
    print(table(rows))


if __name__ == "__main__":
    main()
