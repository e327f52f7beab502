"""Rows for the scan that follows an edit."""
import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from process import Failure, alternate, run
from result import Result
from workshop import Workshop, World

SMALLER_BY = 8  # the side of the world that the huge one is compared with
MID_CELL = 128
RUNS_FACTOR = 4  # these scans take milliseconds, so their median needs more runs


class Rescan(NamedTuple):
    seconds: float
    report: Any


def scan(shop: Workshop, path: Path, *options: str) -> Rescan:
    outcome = run([shop.program, "scan", path, "--format", "json", *options], accept=(0, 1))
    return Rescan(outcome.seconds, json.loads(outcome.output))


def assert_as_full_scan(shop: Workshop, path: Path, report: Any) -> None:
    full = scan(shop, path, "--full").report
    if (report["maps"], report["findings"]) != (full["maps"], full["findings"]):
        raise Failure(f"after the edits to {path}, scan and scan --full disagree")


class TileEditor:
    """Blocks and opens one tile in turn, `offset` tiles each way from the centre of a scanned world."""

    def __init__(self, shop: Workshop, world: World, offset: int = MID_CELL) -> None:
        self.shop, self.path = shop, shop.copy_of(shop.scanned(world))
        self.place = f"{world.side // 2 + offset},{world.side // 2 + offset}"
        self.walkable = False
        self.most_decoded = 0
        self.rescan()  # the tile may have been this module already
        self.last = self.rescan()

    def rescan(self) -> Rescan:
        self.walkable = not self.walkable
        run([self.shop.program, "edit", self.path, "--at", self.place, "--module",
             self.shop.module(self.walkable)])
        self.last = scan(self.shop, self.path)
        self.most_decoded = max(self.most_decoded, self.last.report["work"]["cellsDecoded"])
        return self.last


def one_tile(shop: Workshop) -> Iterator[Result]:
    huge, small = World("terrain", shop.huge_side), World("terrain", shop.huge_side // SMALLER_BY)
    large_editor, small_editor = TileEditor(shop, huge), TileEditor(shop, small)
    slow, fast = alternate(shop.runs * RUNS_FACTOR, lambda: large_editor.rescan().seconds,
                           lambda: small_editor.rescan().seconds)
    assert_as_full_scan(shop, large_editor.path, large_editor.last.report)
    full = shop.run_scan(huge).seconds
    measure = f"`scan` after a one-tile edit, {huge}"
    yield Result(f"{measure}, against `--full`", f"{slow * 1e3:.1f} ms against {full:.2f} s", full / slow,
                 "times as fast", at_least=100)
    yield Result(f"{measure}: cells decoded", "the most in any run", large_editor.most_decoded, "cells",
                 at_most=9)
    yield Result(f"{measure}, against {small.side:,}²", f"{slow * 1e3:.1f} ms against {fast * 1e3:.1f} ms",
                 slow / fast, "times as long", at_most=3)
    corner_editor = TileEditor(shop, huge, offset=0)  # its shadow may fall on all four quarters of the tree
    corner = statistics.median(corner_editor.rescan().seconds for _ in range(shop.runs * RUNS_FACTOR))
    assert_as_full_scan(shop, corner_editor.path, corner_editor.last.report)
    yield Result(f"{measure}, at the world's centre, against `--full`",
                 f"{corner * 1e3:.1f} ms against {full:.2f} s; {corner_editor.most_decoded} cells decoded",
                 full / corner, "times as fast", at_least=100)


def toggle_gate(shop: Workshop, path: Path, low: int, high: int, shut: bool) -> Rescan:
    """The gate is a stretch of the top wall, so that some of it surely has open ground on both sides."""
    box = f"{low + 1},{low},{min(high - 1, low + 1500)},{low}"
    run([shop.program, "edit", path, "--box", box, "--module", shop.module(walkable=not shut)])
    return scan(shop, path)


def cut_off(shop: Workshop) -> Iterator[Result]:
    """Walls a square in, then opens and shuts a gate: a small edit that changes the verdict of all inside."""
    world = World("terrain", shop.huge_side)
    for side in world.side // 32, world.side // 8, world.side // 2:
        path, low = shop.copy_of(shop.scanned(world)), world.side // 4 + 100
        high = low + side
        for line in low, high:
            for box in f"{low},{line},{high},{line}", f"{line},{low},{line},{high}":
                run([shop.program, "edit", path, "--box", box, "--module", shop.module(walkable=False)])
        shut = scan(shop, path)
        joined, cut = alternate(shop.runs, lambda: toggle_gate(shop, path, low, high, False).seconds,
                                lambda: toggle_gate(shop, path, low, high, True).seconds)
        opened = toggle_gate(shop, path, low, high, False)
        assert_as_full_scan(shop, path, opened.report)
        tiles = opened.report["maps"][0]["reachableTiles"] - shut.report["maps"][0]["reachableTiles"]
        cells = (side // 256 + 1) ** 2
        yield Result(f"`scan` after a gate cuts off or joins a walled {side:,}² of {world}",
                     f"{cut * 1e3:.0f} and {joined * 1e3:.0f} ms for {tiles:,} tiles in {cells:,} cells, "
                     f"{opened.report['work']['cellsDecoded']} decoded", cut * 1e6 / cells, "µs a cell")
