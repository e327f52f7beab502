"""Rows for `view`, which works out every sample itself, whatever a scan has stored."""
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from hills_rows import NIMBLE, import_hills, scan
from process import Failure, Outcome, alternate, run
from result import MIB, Result
from stream_rows import ALLOWANCE_MIB
from workshop import Workshop, World

FREEDOOM = Path("/usr/share/games/doom/freedoom2.wad")
DOOM_STRIDE, HILLS_STRIDE = 1, 128


def view(shop: Workshop, world: Path, threads: Optional[int], *options: object) -> Outcome:
    """The rows go to a file, since this process must stay small."""
    return run([shop.program, "view", world, "--out", shop.scratch / "samples.csv",
                *(["--threads", threads] if threads else []), *options], threads)


def count_samples(shop: Workshop) -> int:
    with (shop.scratch / "samples.csv").open("rb") as rows:
        return sum(1 for _ in rows) - 1


def speed(shop: Workshop) -> Iterator[Result]:
    if not FREEDOOM.exists():
        print("view is skipped, since the package freedoom is not installed", file=sys.stderr)
        return
    world, rules = shop.scratch / "view.wsdb", shop.scratch / "view.rules.json"
    rules.write_text(json.dumps({"view": {"planes": 0}}), encoding="utf-8")
    run([shop.program, "audit", FREEDOOM, "--db", world, "--rules", rules], accept=(0, 1))
    tables = set()

    def seconds(threads: int) -> float:
        outcome = view(shop, world, threads, "--map", "MAP01", "--stride", DOOM_STRIDE)
        tables.add(hash((shop.scratch / "samples.csv").read_bytes()))
        return outcome.seconds

    one, two = alternate(shop.runs, lambda: seconds(1), lambda: seconds(2))
    if len(tables) != 1:
        raise Failure("the samples of MAP01 differ from run to run")
    samples, measure = count_samples(shop), f"`view --stride {DOOM_STRIDE}` of Freedoom's MAP01"
    yield Result(f"{measure}, one thread", f"{samples:,} samples in {one:.2f} s", samples / one,
                 "samples a second", at_least=10000)
    yield Result(f"{measure}, two threads against one", f"{two:.2f} s against {one:.2f} s", one / two,
                 "times as fast", at_least=1.7)


def memory(shop: Workshop) -> Iterator[Result]:
    hills = World("hills", shop.side)
    world, _ = import_hills(shop, hills.side, NIMBLE)
    scan(shop, world)
    for cache in 64, 8:
        outcome = view(shop, world, None, "--stride", HILLS_STRIDE, "--cache", f"{cache}M")
        yield Result(f"Peak memory of `view --stride {HILLS_STRIDE} --cache {cache}M`, {hills}, "
                     "all processors", f"{count_samples(shop):,} samples in {outcome.seconds:.1f} s",
                     outcome.peak_bytes / MIB, "MiB", at_most=cache + ALLOWANCE_MIB)
