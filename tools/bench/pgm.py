"""The PGM files that the generators write."""
import re
from pathlib import Path
from typing import NamedTuple


class Layout(NamedTuple):
    width: int
    height: int
    offset: int  # of the first pixel, in bytes


def read_layout(path: Path, largest: int = 255) -> Layout:
    with path.open("rb") as image:
        header = re.match(rb"P5\s+(\d+)\s+(\d+)\s+%d\s" % largest, image.read(64))
    if not header:
        raise ValueError(f"{path} is not a PGM file of values up to {largest}, without comments")
    return Layout(int(header[1]), int(header[2]), header.end())


def crop(source: Path, side: int, target: Path) -> None:
    """Writes the top left square of the source."""
    layout = read_layout(source)
    with source.open("rb") as large, target.open("wb") as small:
        small.write(f"P5 {side} {side} 255\n".encode())
        for y in range(side):
            large.seek(layout.offset + y * layout.width)
            small.write(large.read(side))
