"""One scan against its shards and their merge."""
import json
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from process import Outcome, run
from result import MIB, Result
from workshop import Workshop, World

SHARDS = 16


class Round(NamedTuple):
    scan: Outcome
    shards: list[Outcome]
    merges: list[Outcome]


def run_round(shop: Workshop, world: World) -> Round:
    """All on one thread, one after the other, from a world that was never scanned.

    A merge is short, so there is one on each side of the scan, and a busy spell falls on both alike.
    """
    parts = [shop.file(world, f"{index}.part") for index in range(SHARDS)]
    options = ["--threads", 1, "--format", "json"]
    shards = [run([shop.program, "scan", shop.unscanned(world), "--shard", f"{index}/{SHARDS}", "--out", part,
                   *options], 1) for index, part in enumerate(parts)]

    def merge() -> Outcome:
        command = [shop.program, "merge", shop.copy_of(shop.unscanned(world)), *parts, *options]
        outcome = run(command, 1, (0, 1))
        shop.check_agreement(world, outcome.output)
        return outcome

    before, scan, after = merge(), shop.run_scan(world, 1), merge()
    return Round(scan, shards, [before, after])


def shards(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.huge_side)
    rounds = [run_round(shop, world) for _ in range(shop.runs)]
    each = [statistics.median(one.shards[index].processor_seconds for one in rounds)
            for index in range(SHARDS)]
    whole = statistics.median(one.scan.processor_seconds for one in rounds)
    yield Result(f"CPU time of {SHARDS} shards against one scan, {world}, one thread each",
                 f"{sum(each):.2f} s against {whole:.2f} s", sum(each) / whole, "times as long", at_most=1.25)
    mean = statistics.mean(each)
    yield Result("The slowest of those shards against their mean", f"{max(each):.3f} s against {mean:.3f} s",
                 max(each) / mean, "times as long", at_most=1.5)
    scan = statistics.median(one.scan.seconds for one in rounds)
    merge = statistics.median(statistics.mean(merge.seconds for merge in one.merges) for one in rounds)
    yield Result("Their `merge` against one scan, one thread each", f"{merge:.3f} s against {scan:.2f} s",
                 100 * merge / scan, "percent", at_most=15)
    last = rounds[-1]
    yield Result("Peak memory of that `merge`",
                 f"a shard's is {max(shard.peak_bytes for shard in last.shards) / MIB:.1f} MiB",
                 last.merges[0].peak_bytes / MIB, "MiB")
    yield Result(f"Size of all {SHARDS} parts",
                 f"the world is {shop.unscanned(world).stat().st_size / MIB:.0f} MiB before the merge, and "
                 f"{shop.scanned(world).stat().st_size / MIB:.0f} MiB after",
                 sum(json.loads(shard.output)["fileBytes"] for shard in last.shards) / MIB, "MiB")
