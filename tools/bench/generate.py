#!/usr/bin/python3
"""Writes a square benchmark world as a PGM file: heights for hills, else values that rules.json explains."""
import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Union

import cv2
import numpy as np
from numpy.typing import NDArray

Tiles = NDArray[np.uint8]
Field = NDArray[np.float32]
Heights = NDArray[np.uint16]

MEADOW, BEACH, HEATH, DOORWAY, BOARDS, SEA, CRAG, PINE, MASONRY = range(9)
BAND_ROWS = 512
TILES_PER_SAMPLE = 8
TILES_PER_HOUSE = 20_000


def enlarge(field: Field, factor: int) -> Field:
    larger: Field = cv2.resize(field, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    return larger


def rolling_field(random: np.random.Generator, side: int, roughness: float) -> Field:
    """Samples of a smooth field with mean 0 and deviation 1, whose largest features span some 500 tiles."""
    field = random.standard_normal((side // BAND_ROWS + 1,) * 2, dtype=np.float32)
    for level in range(1, 4):
        field = enlarge(field, 4)
        field += roughness ** level * random.standard_normal(field.shape, dtype=np.float32)
    field -= field.mean()
    field /= field.std()
    return field


def band_of(field: Field, top: int, side: int) -> Field:
    """One value for each tile of a band. Two samples of margin make neighbouring bands meet smoothly."""
    first, margin = top // TILES_PER_SAMPLE, 2 * TILES_PER_SAMPLE
    samples = field[first:first + BAND_ROWS // TILES_PER_SAMPLE + 4]
    return enlarge(samples, TILES_PER_SAMPLE)[margin:margin + BAND_ROWS, :side]


def build_houses(random: np.random.Generator, band: Tiles) -> None:
    """One house in twenty has no door."""
    for number in range(band.size // TILES_PER_HOUSE):
        rows, columns = random.integers(5, 25, size=2)
        top, left = random.integers(band.shape[0] - rows), random.integers(band.shape[1] - columns)
        house = band[top:top + rows, left:left + columns]
        house[:] = np.pad(np.full((rows - 2, columns - 2), BOARDS), 1, constant_values=MASONRY)
        if number % 20:
            house[rows // 2, 0] = DOORWAY


def percentiles(random: np.random.Generator, side: int) -> Tiles:
    return random.integers(100, size=(BAND_ROWS, side), dtype=np.uint8)


def terrain(random: np.random.Generator, side: int) -> Iterator[Tiles]:
    """Land, sea and mountains, with woods and houses."""
    altitudes, soils = rolling_field(random, side, 0.45), rolling_field(random, side, 0.3)
    for top in range(0, side, BAND_ROWS):
        altitude, soil = band_of(altitudes, top, side), band_of(soils, top, side)
        wooded = (soil < -0.4) & (percentiles(random, side) < 12)
        band = np.select([altitude < -0.8, altitude < -0.62, altitude > 1.0, wooded, soil > 0.3],
                         [np.uint8(tile) for tile in (SEA, BEACH, CRAG, PINE, HEATH)], np.uint8(MEADOW))
        build_houses(random, band)
        yield band


def noise(random: np.random.Generator, side: int) -> Iterator[Tiles]:
    """Just past the density at which open tiles join up, where regions are many and tangled."""
    for _ in range(0, side, BAND_ROWS):
        yield np.where(percentiles(random, side) < 62, np.uint8(MEADOW), np.uint8(MASONRY))


def maze(_random: np.random.Generator, side: int) -> Iterator[Tiles]:
    """One path that runs from side to side on every other row."""
    turn = np.full((4, side), MEADOW, dtype=np.uint8)
    turn[1, :-1] = MASONRY
    turn[3, 1:] = MASONRY
    for _ in range(0, side, BAND_ROWS):
        yield np.tile(turn, (BAND_ROWS // 4, 1))


def hills(random: np.random.Generator, side: int) -> Iterator[Heights]:
    """Smooth hills, on which a step of 15 leaves about one region for every 20 tiles."""
    altitudes = rolling_field(random, side, 0.2)
    for top in range(0, side, BAND_ROWS):
        yield (band_of(altitudes, top, side) * 2750 + 30000).astype(">u2")


KINDS: dict[str, Callable[[np.random.Generator, int], Iterator[Union[Tiles, Heights]]]] = {
    "terrain": terrain, "noise": noise, "maze": maze, "hills": hills}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("side", type=int, help=f"in tiles, a multiple of {BAND_ROWS}")
    parser.add_argument("out", type=Path)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    arguments = parser.parse_args()
    if arguments.side <= 0 or arguments.side % BAND_ROWS:
        parser.error(f"the side must be a positive multiple of {BAND_ROWS}")
    with arguments.out.open("wb") as image:
        largest = 65535 if arguments.kind == "hills" else 255
        image.write(f"P5 {arguments.side} {arguments.side} {largest}\n".encode())
        for band in KINDS[arguments.kind](np.random.default_rng(arguments.seed), arguments.side):
            image.write(band.tobytes())


if __name__ == "__main__":
    main()
