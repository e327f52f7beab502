"""The rows of the benchmark. To add one, write a function that yields its results and name it in ROWS."""
from collections.abc import Callable, Iterator
from typing import Optional

import budget_rows
import doom_rows
import edit_rows
import gate_rows
import hills_rows
import link_rows
import mesh_rows
import picture_rows
import serve_rows
import shard_rows
import stream_rows
import tiled_rows
import view_rows
from process import alternate, run
from result import MIB, Result
from workshop import Workshop, World

SMALL_SIDE = 1024
QUERY_RUNS_FACTOR = 10  # a query takes milliseconds, so its median needs more runs


def against_peer(shop: Workshop, world: World, at_least: Optional[float]) -> Result:
    peer, ours = alternate(shop.runs, lambda: shop.run_peer(world), lambda: shop.run_scan(world, 1).seconds)
    rule = f", `{world.camera_rule}` rule" if world.camera_rule else ""
    return Result(f"`scan --full` against OpenCV, {world}{rule}, one thread each",
                  f"{ours:.3f} s against {peer:.3f} s", peer / ours, "times as fast", at_least)


def terrain(shop: Workshop) -> Iterator[Result]:
    yield against_peer(shop, World("terrain", shop.side), 8)


def column(shop: Workshop) -> Iterator[Result]:
    yield against_peer(shop, World("terrain", shop.side, camera_rule="column"), 4)


def noise(shop: Workshop) -> Iterator[Result]:
    yield against_peer(shop, World("noise", shop.side), 3)


def maze(shop: Workshop) -> Iterator[Result]:
    yield against_peer(shop, World("maze", shop.side), None)


def threads(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.side)
    one, two = alternate(shop.runs, lambda: shop.run_scan(world, 1).seconds,
                         lambda: shop.run_scan(world, 2).seconds)
    yield Result(f"Two threads against one, {world}", f"{two:.3f} s against {one:.3f} s", one / two,
                 "times as fast", at_least=1.7)


def memory(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.huge_side)
    for command, outcome in ("import", shop.run_import(world)), ("scan --full", shop.run_scan(world)):
        yield Result(f"Peak memory of `{command}`, {world}, all processors", f"took {outcome.seconds:.2f} s",
                     outcome.peak_bytes / MIB, "MiB", at_most=128)


def scaling(shop: Workshop) -> Iterator[Result]:
    def nanoseconds_a_tile(world: World) -> float:
        return shop.run_scan(world, 1).seconds * 1e9 / world.side ** 2

    huge, base = World("terrain", shop.huge_side), World("terrain", shop.side)
    slow, fast = alternate(shop.runs, lambda: nanoseconds_a_tile(huge), lambda: nanoseconds_a_tile(base))
    yield Result(f"Time per tile, {huge} against {base.side:,}², one thread",
                 f"{slow:.2f} ns against {fast:.2f} ns", slow / fast, "times as long", at_most=1.2)


def importing(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.side)
    peer, ours = alternate(shop.runs, lambda: shop.run_peer(world), lambda: shop.run_import(world, 1).seconds)
    yield Result(f"`import` against OpenCV's labelling, {world}, one processor each",
                 f"{ours:.3f} s against {peer:.3f} s", peer / ours, "times as fast", at_least=1)


def size(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.side)
    file_bytes = shop.scanned(world).stat().st_size
    yield Result(f"File size after a scan, {world}", f"{file_bytes / MIB:.1f} MiB",
                 file_bytes * 8 / world.side ** 2, "bit a tile", at_most=0.75)


def compare_query(shop: Workshop, place: list[str]) -> Result:
    """The small world is a corner of the huge one, so both have the same tiles at the place."""
    def milliseconds(world: World) -> float:
        return run([shop.program, "query", shop.scanned(world), *place, "--format", "json"], 1).seconds * 1e3

    huge, small = World("terrain", shop.huge_side), World("terrain", SMALL_SIDE, cut_from=shop.huge_side)
    slow, fast = alternate(shop.runs * QUERY_RUNS_FACTOR, lambda: milliseconds(huge),
                           lambda: milliseconds(small))
    return Result(f"`query {' '.join(place)}`, {huge} against {small.side:,}²",
                  f"{slow:.2f} ms against {fast:.2f} ms", slow / fast, "times as long", at_most=2)


def query(shop: Workshop) -> Iterator[Result]:
    yield compare_query(shop, ["--at", "500,500"])
    yield compare_query(shop, ["--box", "200,200,700,700"])
    yield compare_query(shop, ["--box", "200,200,700,700", "--cells"])


ROWS: dict[str, Callable[[Workshop], Iterator[Result]]] = {
    "terrain": terrain,
    "column": column,
    "noise": noise,
    "maze": maze,
    "threads": threads,
    "memory": memory,
    "scaling": scaling,
    "import": importing,
    "size": size,
    "query": query,
    "shards": shard_rows.shards,
    "hills": hills_rows.speed,
    "hills-memory": hills_rows.memory,
    "hills-size": hills_rows.size,
    "edit": edit_rows.one_tile,
    "cut": edit_rows.cut_off,
    "realtime": stream_rows.realtime,
    "roaming": stream_rows.roaming,
    "view": view_rows.speed,
    "view-memory": view_rows.memory,
    "streaming-budget": budget_rows.streaming,
    "picture": picture_rows.whole_world,
    "serve-memory": serve_rows.serve_memory,
    "serve-images": serve_rows.serve_images,
    "links": link_rows.links,
    "gate": gate_rows.million_findings,
    "mana-world": tiled_rows.mana_world,
    "tiled-memory": tiled_rows.memory,
    "mesh": mesh_rows.against_recast,
    "visplanes": doom_rows.visplanes,
}
