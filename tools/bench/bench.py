#!/usr/bin/python3
"""Measures worldscan beside OpenCV's labelling, checks that they agree, and prints Markdown tables.

Needs Linux, NumPy and OpenCV. The exit status is 1 if a command fails or the two disagree; a missed target
shows only in the table.
"""
import argparse
import sys
import tempfile
from pathlib import Path

from process import Failure
from result import Result
from rows import ROWS
from workshop import Workshop

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--program", type=Path, default=BUILD / "worldscan", help="default: build/worldscan")
    parser.add_argument("--work", type=Path, default=BUILD / "bench",
                        help="where images are kept between runs, about 9 GB in all; default: build/bench")
    parser.add_argument("--make-world", type=Path, default=HERE / "generate.py", metavar="PATH",
                        help="another generator, run as: PATH terrain|noise|maze|hills SIDE OUT.pgm")
    parser.add_argument("--rules", type=Path, default=HERE / "rules.json", help="the rules for its images")
    parser.add_argument("--mana-world", type=Path, metavar="FOLDER",
                        help="the maps and tilesets of The Mana World, for the row of that name")
    parser.add_argument("--runs", type=int, help="runs behind each median; default: 5, or 1 with --quick")
    parser.add_argument("--quick", action="store_true",
                        help="small worlds, to try the benchmark: the targets are not meant for them")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in ROWS:
            parser.error(f"there is no row {name}; the rows are {', '.join(ROWS)}")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    return arguments


def print_cells(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(*cells: str) -> None:
    print_cells(*cells)
    print("|---" * len(cells) + "|")


def judge(result: Result) -> tuple[str, str]:
    if result.at_least is not None:
        return f"{result.at_least:g} or more", "yes" if result.value >= result.at_least else "**no**"
    if result.at_most is not None:
        return f"{result.at_most:g} or less", "yes" if result.value <= result.at_most else "**no**"
    return "none", ""


def print_tables(shop: Workshop, names: list[str]) -> None:
    print_heading("Measure", "Measured", "Result", "Target", "Met")
    for name in names:
        for result in ROWS[name](shop):
            print_cells(result.measure, result.detail, f"{result.value:.2f} {result.unit}", *judge(result))
    if shop.agreed:
        print("\nEvery scan agreed with OpenCV:\n")
        print_heading("World", "Regions", "Walkable tiles", "Largest region")
        for world, counts in shop.agreed.items():
            print_cells(world, *(f"{count:,}" for count in counts))


def main() -> None:
    arguments = parse_arguments()
    side, huge_side, runs = (4096, 8192, 1) if arguments.quick else (16384, 65536, 5)
    cache = arguments.work / arguments.make_world.stem  # each generator has its own images
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=arguments.work) as scratch:
            shop = Workshop(program=arguments.program.resolve(), generator=arguments.make_world.resolve(),
                            rules=arguments.rules, cache=cache, scratch=Path(scratch), side=side,
                            huge_side=huge_side, runs=arguments.runs or runs,
                            mana_world=arguments.mana_world)
            print_tables(shop, arguments.rows or list(ROWS))
    except (Failure, OSError) as failure:
        sys.exit(f"bench.py: {failure}")


if __name__ == "__main__":
    main()
