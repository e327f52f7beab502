"""Heightmaps that tests make, as lists of rows, and their files."""

import random
import struct
import zlib


def rough(width, height, seed=1, step=40):
    """Rolling ground around the middle of the range, in which no two rows or columns are alike."""
    chance = random.Random(seed)
    return [[30000 + x * step + y * 3 * step + chance.randrange(step) for x in range(width)]
            for y in range(height)]


def mesa(width=9, height=7, x=2, y=1, top=3000):
    """Level ground at 1000, with one raised sample."""
    rows = [[1000] * width for _ in range(height)]
    rows[y][x] = top
    return rows


def part(rows, x, y, width, height):
    return [row[x:x + width] for row in rows[y:y + height]]


def raw(rows, layout="<H"):
    return b"".join(struct.pack(f"{layout[0]}{len(row)}{layout[1]}", *row) for row in rows)


def pgm(rows, largest=65535):
    return f"P5 {len(rows[0])} {len(rows)} {largest}\n".encode() + raw(rows, ">H" if largest > 255 else ">B")


def png(rows, bits=16, channels=1):
    """Each row has `channels` numbers for a pixel."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    header = struct.pack(">IIBBBBB", len(rows[0]) // channels, len(rows), bits, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + raw([row], ">H" if bits == 16 else ">B") for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
