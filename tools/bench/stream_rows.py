"""Rows for `stream`, always on a world that was never scanned."""
import json
import random
from collections.abc import Iterator
from typing import Any

from process import Outcome, run
from result import MIB, Result
from workshop import Workshop, World

RANGE = 1024
TILES_A_SECOND = 20000
ALLOWANCE_MIB = 32

Route = list[tuple[float, float, float]]


def stream(shop: Workshop, world: World, route: Route, *options: str) -> tuple[Outcome, Any]:
    path = shop.scratch / "route.csv"
    path.write_text("".join(f"{time},{x},{y}\n" for time, x, y in route), encoding="utf-8")
    outcome = run([shop.program, "stream", shop.copy_of(shop.unscanned(world)), "--route", path, "--range",
                   RANGE, "--format", "jsonl", *options], last_line_only=True)
    return outcome, json.loads(outcome.output)


def at_speed(corners: list[tuple[float, float]]) -> Route:
    route = [(0.0, *corners[0])]
    for x, y in corners[1:]:
        time, last_x, last_y = route[-1]
        route.append((time + abs(complex(x - last_x, y - last_y)) / TILES_A_SECOND, x, y))
    return route


def realtime(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.huge_side)
    shares = [(0.05, 0.05), (0.95, 0.7), (0.95, 0.1), (0.3, 0.9)]
    route = at_speed([(x * world.side, y * world.side) for x, y in shares])
    summaries = [stream(shop, world, route, "--realtime")[1] for _ in range(shop.runs)]
    measure = f"`stream --realtime`, range {RANGE:,}, {TILES_A_SECOND:,} tiles a second, {world}"
    last = summaries[-1]
    yield Result(f"{measure}: late cells", f"in {shop.runs} runs of {last['loads']:,} loads",
                 sum(summary["lateCells"] for summary in summaries), "cells", at_most=0)
    yield Result(f"{measure}: longest stall", f"of all runs; a load takes {last['medianLatencyMs']:.2f} ms, "
                 f"{last['p99LatencyMs']:.1f} ms at the 99th percentile",
                 max(summary["longestStallMs"] for summary in summaries), "ms", at_most=4)


def roaming(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.huge_side)
    ends = [0, world.side]
    lanes = enumerate(range(RANGE, world.side, 3 * RANGE))
    sweep = at_speed([(ends[(lane + end) % 2], y) for lane, y in lanes for end in (0, 1)])
    seeded = random.Random(1)
    jumps = [(0.0, seeded.uniform(0, world.side), seeded.uniform(0, world.side)) for _ in range(600)]
    for name, route, cache in ("lanes across all", sweep, 64), ("600 teleports in", jumps, 8):
        outcome, summary = stream(shop, world, route, "--cache", f"{cache}M")
        yield Result(f"Peak memory of `stream --cache {cache}M`, {name} {world}",
                     f"{summary['cellsAnalyzed']:,} cells analysed in {outcome.seconds:.0f} s",
                     outcome.peak_bytes / MIB, "MiB", at_most=cache + ALLOWANCE_MIB)
