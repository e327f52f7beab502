"""Rows for a world with many links."""
import json
import random
from collections.abc import Iterator
from pathlib import Path

from process import alternate, run
from result import Result
from workshop import Workshop, World

LINKS = 100000


def random_tiles(shop: Workshop, world: World, walkable_only: bool) -> Iterator[str]:
    rules = shop.plain_rules()
    walkable = {module["id"] for module in rules["modules"] if module["walkable"]}
    image, seeded = shop.image(world), random.Random(1)
    header = image.stat().st_size - world.side ** 2
    with image.open("rb", buffering=0) as file:
        while True:
            x, y = seeded.randrange(world.side), seeded.randrange(world.side)
            file.seek(header + y * world.side + x)
            if not walkable_only or rules["legend"][str(file.read(1)[0])] in walkable:
                yield f"{image.stem},{x},{y}"


def linked_world(shop: Workshop, world: World, walkable_only: bool) -> Path:
    table = shop.scratch / "links.csv"
    tiles = random_tiles(shop, world, walkable_only)
    with table.open("w", encoding="utf-8") as file:
        file.write("from_map,from_x,from_y,to_map,to_x,to_y\n")
        file.writelines(f"{next(tiles)},{next(tiles)}\n" for _ in range(LINKS))
    return shop.imported_with(world, {"links": [table.name]})


def compare(shop: Workshop, world: World, linked: Path, ends: str, threads: int) -> Result:
    broken = 0

    def scan_linked() -> float:
        nonlocal broken
        command = [shop.program, "scan", shop.copy_of(linked), "--full", "--threads", threads]
        outcome = run([*command, "--format", "json"], threads, (0, 1))
        broken = json.loads(outcome.output)["findingCounts"].get("link", 0)
        return outcome.seconds

    slow, fast = alternate(shop.runs, scan_linked, lambda: shop.run_scan(world, threads).seconds)
    return Result(f"`scan --full --threads {threads}` of {world} with {LINKS:,} links {ends}, against none",
                  f"{slow:.3f} s against {fast:.3f} s; {broken:,} broken", slow / fast, "times as long",
                  at_most=2)


def links(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.side)
    for ends, walkable_only in ("between walkable tiles", True), ("between any tiles", False):
        linked = linked_world(shop, world, walkable_only)
        for threads in 1, 2:
            yield compare(shop, world, linked, ends, threads)
