#!/usr/bin/python3
"""Counts the regions of a 16-bit PGM heightmap with OpenCV, and prints the number."""
import argparse
from pathlib import Path

import cv2
import numpy as np

import pgm


def count_regions(image: Path, step: int) -> int:
    """On a grid of twice the side, samples are open, and so is the place between two that join."""
    width, height, offset = pgm.read_layout(image, largest=65535)
    floors = np.fromfile(image, dtype=">u2", offset=offset).reshape(height, width).astype(np.int32)
    grid = np.zeros((2 * height - 1, 2 * width - 1), dtype=np.uint8)
    grid[::2, ::2] = 1
    grid[::2, 1::2] = np.abs(np.diff(floors, axis=1)) <= step
    grid[1::2, ::2] = np.abs(np.diff(floors, axis=0)) <= step
    return int(cv2.connectedComponents(grid, connectivity=4)[0]) - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("step", type=int, help="the greatest difference that joins two samples")
    arguments = parser.parse_args()
    print(count_regions(arguments.image, arguments.step))


if __name__ == "__main__":
    main()
