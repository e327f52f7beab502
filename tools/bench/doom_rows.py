"""Rows for how `planes` follows Doom's renderer. They need a C compiler and the package freedoom."""
import csv
import io
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from process import run
from ranks import spearman
from result import Result
from workshop import Workshop

WADS = [Path(f"/usr/share/games/doom/freedoom{number}.wad") for number in (1, 2)]
LIMIT = 128
LOWER_BUDGETS = (112,)
TARGET = 0.85
STRIDE = 8


class Place(NamedTuple):
    planes: int
    visplanes: int


def eye_of(row: dict[str, str]) -> str:
    """The peer stands where the library does, a little off the middle of the tile."""
    return f"{float(row['sourceX']) + 0.25} {float(row['sourceY']) + 0.5}\n"


def measure(shop: Workshop, peer: Path, wad: Path) -> dict[str, list[Place]]:
    """Both counts at the same reachable points of each map."""
    world, rules = shop.scratch / f"{wad.stem}.wsdb", shop.scratch / "no-budget.json"
    rules.write_text(json.dumps({"view": {"planes": 0}}), encoding="utf-8")
    run([shop.program, "audit", wad, "--db", world, "--rules", rules], accept=(0, 1))
    table = run([shop.program, "view", world, "--stride", STRIDE, "--format", "csv"]).output.decode()
    samples = defaultdict(list)
    for row in csv.DictReader(io.StringIO(table)):
        samples[row["map"]].append((int(row["planes"]), eye_of(row)))
    maps = {}
    for name, own in samples.items():
        counts = subprocess.run([peer, wad, name], input="".join(point for _, point in own), text=True,
                                stdout=subprocess.PIPE, check=True).stdout.split()
        maps[name] = [Place(planes, int(count)) for (planes, _), count in zip(own, counts)]
    return maps


def correlations(maps: dict[str, list[Place]]) -> Iterator[Result]:
    ranked = sorted((spearman(*zip(*places)), name) for name, places in maps.items())
    subject = "Spearman correlation of `planes` with visplanes"
    met = sum(value >= TARGET for value, _ in ranked)
    yield Result(f"{subject}, median", f"{met} of {len(ranked)} maps reach {TARGET}",
                 statistics.median(value for value, _ in ranked), "", at_least=TARGET)
    yield Result(f"{subject}, worst map", ranked[0][1], ranked[0][0], "", at_least=TARGET)


def overflows(places: list[Place]) -> Iterator[Result]:
    true = sum(place.visplanes > LIMIT for place in places)
    for budget in LIMIT, *LOWER_BUDGETS:
        flagged = [place.visplanes > LIMIT for place in places if place.planes > budget]
        yield Result(f"Overflows that a budget of {budget} planes flags",
                     f"{sum(flagged):,} of {true:,}, in {len(flagged):,} flags among {len(places):,} places",
                     100 * sum(flagged) / max(true, 1), "%")


def visplanes(shop: Workshop) -> Iterator[Result]:
    if not all(wad.exists() for wad in WADS):
        print("visplanes is skipped, since the package freedoom is not installed", file=sys.stderr)
        return
    peer = shop.scratch / "visplane_peer"
    run(["cc", "-O2", "-ffinite-math-only", Path(__file__).with_name("visplane_peer.c"), "-o", peer, "-lm"])
    maps = {name: places for wad in WADS for name, places in measure(shop, peer, wad).items()}
    yield from correlations(maps)
    yield from overflows([place for places in maps.values() for place in places])
