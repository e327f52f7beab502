"""The rows about `render`. Those about the web map's images are with `serve`'s."""
import json
from collections.abc import Iterator

from process import Failure, Outcome, alternate, run
from result import MIB, Result
from workshop import Workshop, World


def draw(shop: Workshop, world: World, options: list[str]) -> Outcome:
    return run([shop.program, "render", shop.scanned(world), "--out", shop.scratch / "world.png",
                "--size", 1024, "--format", "json", *options], processors=1)


def compare(shop: Workshop, view: str, options: list[str]) -> Iterator[Result]:
    huge, small = World("terrain", shop.huge_side), World("terrain", shop.huge_side // 8)
    drawn = [draw(shop, world, options) for world in (huge, small)]
    reports = [json.loads(outcome.output) for outcome in drawn]
    if abs(reports[0]["width"] - reports[1]["width"]) > 2:
        raise Failure(f"the pictures of {huge} and {small} differ in width")
    kinds = ["a heat map" if report["heatMap"] else "tiles" for report in reports]
    ours, theirs = alternate(shop.runs, lambda: draw(shop, huge, options).seconds,
                             lambda: draw(shop, small, options).seconds)
    yield Result(f"`render` of the whole world {view}, {huge} against {small.side:,}²",
                 f"{ours:.3f} s ({kinds[0]}) against {theirs:.3f} s ({kinds[1]})", ours / theirs,
                 "times as long", at_most=3)
    yield Result(f"Peak memory of `render` {view}, {huge}",
                 f"{reports[0]['width']:,} by {reports[0]['height']:,} pixels", drawn[0].peak_bytes / MIB,
                 "MiB", at_most=128)


def whole_world(shop: Workshop) -> Iterator[Result]:
    yield from compare(shop, "from above", [])
    yield from compare(shop, "in isometric view", ["--isometric"])
