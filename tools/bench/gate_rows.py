"""Rows for the gate, against a baseline of a million findings."""
import json
from collections.abc import Iterator
from pathlib import Path

from process import Failure, Outcome, alternate, run
from result import MIB, Result
from workshop import Workshop

# The sides at which these have just over a million pockets. A checkerboard is the fewest tiles that can.
WORLDS = ("noise", 7100), ("checkerboard", 1416)
FULL_SIDE = 16384


def scan(shop: Workshop, world: Path, *options: object) -> Outcome:
    command = [shop.program, "scan", shop.copy_of(world), "--full", "--threads", 1, "--format", "json"]
    return run([*command, *options], 1, (0, 1))


def compare(shop: Workshop, kind: str, side: int) -> Iterator[Result]:
    world, baseline = (shop.scratch / f"gate-{kind}.{ending}" for ending in ("wsdb", "baseline"))
    run([shop.program, "generate", "--kind", kind, "--size", side, "--db", world])
    report = json.loads(run([shop.program, "scan", world, "--format", "json"], accept=(1,)).output)
    findings = sum(report["findingCounts"].values())
    run([shop.program, "baseline", world, "--out", baseline])
    gated = scan(shop, world, "--baseline", baseline)
    counts = json.loads(gated.output)["gate"]
    if counts["unchanged"] != findings or counts["fixed"]:
        raise Failure(f"the {findings:,} findings of {kind} came out of their own baseline as {counts}")
    slow, fast = alternate(shop.runs, lambda: scan(shop, world, "--baseline", baseline).processor_seconds,
                           lambda: scan(shop, world).processor_seconds)
    measure = f"`scan --full --baseline` of {side:,}² {kind} with {findings:,} findings"
    yield Result(f"{measure}, against none, in processor time", f"{slow:.3f} s against {fast:.3f} s",
                 slow / fast, "times as long", at_most=2)
    yield Result(f"Peak memory of {measure}", f"a file of {baseline.stat().st_size / MIB:.0f} MiB",
                 gated.peak_bytes / MIB, "MiB")


def million_findings(shop: Workshop) -> Iterator[Result]:
    for kind, side in WORLDS:
        yield from compare(shop, kind, side * shop.side // FULL_SIDE)
