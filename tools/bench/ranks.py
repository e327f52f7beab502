"""How alike two measures rank the same places."""
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence


def ranks(values: Sequence[int]) -> list[float]:
    """Equal values share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def spearman(first: Sequence[int], second: Sequence[int]) -> float:
    return statistics.correlation(ranks(first), ranks(second))
