#!/usr/bin/python3
"""Labels a world's walkable tiles with OpenCV, on one thread, and prints the counts and the time as JSON."""
import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

import pgm

Mask = NDArray[np.uint8]


class Regions:
    """The labels of all bands, numbered from 0, in a union-find forest."""

    def __init__(self) -> None:
        self.sizes: list[NDArray[np.int64]] = []
        self.count = 0
        self.parents: dict[int, int] = {}  # roots have no entry

    def add(self, sizes: NDArray[np.int64]) -> None:
        self.sizes.append(sizes)
        self.count += len(sizes)

    def root(self, label: int) -> int:
        path = []
        while label in self.parents:
            path.append(label)
            label = self.parents[label]
        self.parents.update(dict.fromkeys(path, label))
        return label

    def join_rows(self, above: NDArray[np.int64], below: NDArray[np.int64]) -> None:
        """Blocked tiles are -1."""
        both = (above >= 0) & (below >= 0)
        for upper, lower in set(zip(above[both].tolist(), below[both].tolist())):
            first, second = sorted((self.root(upper), self.root(lower)))
            if first != second:
                self.parents[second] = first

    def counts(self) -> dict[str, float]:
        sizes = np.concatenate(self.sizes)
        walkable = int(sizes.sum())
        for label in list(self.parents):
            sizes[self.root(label)] += sizes[label]
        return {"regions": self.count - len(self.parents), "walkable": walkable,
                "largest": int(sizes.max(initial=0))}


def walkable_values(rules_path: Path) -> Mask:
    rules = json.loads(rules_path.read_text(encoding="utf-8"))
    walkable = {module["id"] for module in rules["modules"] if module["walkable"]}
    return np.array([rules["legend"].get(str(value)) in walkable for value in range(256)], dtype=np.uint8)


def masks(image: Path, table: Mask, band_rows: int) -> Iterator[Mask]:
    width, height, offset = pgm.read_layout(image)
    band_rows = band_rows or height
    for top in range(0, height, band_rows):
        count = min(band_rows, height - top) * width
        values = np.fromfile(image, dtype=np.uint8, count=count, offset=offset + top * width)
        yield cv2.LUT(values.reshape(-1, width), table)


def label(bands: Iterator[Mask]) -> dict[str, float]:
    """Only the calls of OpenCV's labelling are timed."""
    regions, seconds = Regions(), 0.0
    last_row = None
    for mask in bands:
        began = time.perf_counter()
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
        seconds += time.perf_counter() - began
        edges = labels[[0, -1]].astype(np.int64)
        edges = np.where(edges > 0, edges - 1 + regions.count, -1)
        regions.add(stats[1:, cv2.CC_STAT_AREA].astype(np.int64))
        if last_row is not None:
            regions.join_rows(last_row, edges[0])
        last_row = edges[1]
    return {"seconds": seconds, **regions.counts()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("rules", type=Path)
    parser.add_argument("--band-rows", type=int, default=0,
                        help="label this many rows at a time, for a world too large to label whole")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    print(json.dumps(label(masks(arguments.image, walkable_values(arguments.rules), arguments.band_rows))))


if __name__ == "__main__":
    main()
