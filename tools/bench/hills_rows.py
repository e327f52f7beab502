"""The rows about heightmaps."""
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Optional

from process import Failure, Outcome, alternate, run
from result import MIB, Result
from workshop import Workshop, World

PEER = Path(__file__).with_name("hills_peer.py")
CHECKED_SIDE = 4096  # the peer needs some 30 bytes a tile


class Agent(NamedTuple):
    step_up: int
    max_drop: int

    def __str__(self) -> str:
        return f"`stepUp` {self.step_up}, `maxDrop` {self.max_drop}"


NIMBLE, CLUMSY = Agent(30, 60), Agent(15, 40)


def import_hills(shop: Workshop, side: int, agent: Agent) -> tuple[Path, Outcome]:
    """Into a new world, which replaces the last."""
    rules, world = shop.scratch / "hills.rules.json", shop.scratch / "hills.wsdb"
    camera = {"rule": "sightline", "toward": [1, 1], "rise": 30, "range": 32}
    rules.write_text(json.dumps({"agent": {"stepUp": agent.step_up, "maxDrop": agent.max_drop},
                                 "minPocketTiles": 16, "camera": camera}), encoding="utf-8")
    world.unlink(missing_ok=True)
    image = shop.image(World("hills", side))
    return world, run([shop.program, "import", image, "--db", world, "--rules", rules])


def scan(shop: Workshop, world: Path, threads: Optional[int] = None) -> Outcome:
    options = ["--threads", threads] if threads else []
    return run([shop.program, "scan", world, "--full", "--format", "json", *options], threads, (0, 1))


def regions_of(outcome: Outcome) -> int:
    return int(json.loads(outcome.output)["maps"][0]["regions"])


def check_regions(shop: Workshop, agent: Agent) -> None:
    """A move works both ways up to the lesser of the two limits."""
    small = World("hills", CHECKED_SIDE)
    ours = regions_of(scan(shop, import_hills(shop, small.side, agent)[0]))
    theirs = int(run([sys.executable, PEER, shop.image(small), min(agent)]).output)
    if ours != theirs:
        raise Failure(f"on {small} with {agent}, worldscan found {ours} regions, and OpenCV {theirs}")


def speed(shop: Workshop) -> Iterator[Result]:
    check_regions(shop, NIMBLE)
    hills, flat = World("hills", shop.side), World("terrain", shop.side)
    unscanned, _ = import_hills(shop, hills.side, NIMBLE)
    peer, ours = alternate(shop.runs, lambda: shop.run_peer(flat),
                           lambda: scan(shop, shop.copy_of(unscanned), 1).seconds)
    yield Result(f"`scan --full` of {hills} against OpenCV on {flat}, one thread each",
                 f"{ours:.3f} s against {peer:.3f} s", peer / ours, "times as fast", at_least=1)


def memory(shop: Workshop) -> Iterator[Result]:
    hills = World("hills", max(shop.huge_side // 2, shop.side))
    for agent in NIMBLE, CLUMSY:
        check_regions(shop, agent)
        world, imported = import_hills(shop, hills.side, agent)
        scanned = scan(shop, world)
        for command, outcome, note in [("import", imported, ""),
                                       ("scan --full", scanned, f", {regions_of(scanned):,} regions")]:
            yield Result(f"Peak memory of `{command}`, {hills}, {agent}, all processors",
                         f"took {outcome.seconds:.2f} s{note}", outcome.peak_bytes / MIB, "MiB", at_most=256)


def size(shop: Workshop) -> Iterator[Result]:
    check_regions(shop, NIMBLE)
    hills = World("hills", shop.side)
    world, _ = import_hills(shop, hills.side, NIMBLE)
    scan(shop, world)
    file_bytes = world.stat().st_size
    yield Result(f"File size after a scan, {hills}", f"{file_bytes / MIB:.1f} MiB",
                 file_bytes * 8 / hills.side ** 2, "bits a tile", at_most=4.5)
