"""Builds small Doom maps from rows of letters, and takes WAD files apart."""

import itertools
import struct

START, LANDING, BLUE_CARD, BLUE_SKULL, RED_CARD, MEDIKIT, IMP = 1, 14, 5, 40, 13, 2012, 3001
EVERY_SKILL = 7
LEAF, NO_SIDE = 0x8000, 0xFFFF


def sector(floor=0, ceiling=256, tag=0, kind=0, flats=(b"FLAT", b"ROOF"), light=160):
    return struct.pack("<hh8s8s3H", floor, ceiling, *flats, light, kind, tag)


def pack(form, records):
    return b"".join(struct.pack(form, *record) for record in records)


class Plan:
    """Each letter of `rows` is a square of the sector of that name, and "#" is solid. The top left corner is
    (0, 0), and `widths` and `heights` may give other sizes than 128 to columns and rows, by number.

    `lines` maps "ab" to the type, tag and flags of the lines that face a and have b behind them;
    "a>" is the east wall of a.
    `things` are (type, letter) or (type, letter, flags), in the middle of the letter's first square."""

    def __init__(self, rows, things, lines=None, widths=None, heights=None, **sectors):
        self.rows, self.things, self.specials, self.sectors = rows, things, lines or {}, sectors
        self.xs = [0, *itertools.accumulate((widths or {}).get(n, 128) for n in range(len(rows[0])))]
        self.ys = [0, *itertools.accumulate(-(heights or {}).get(n, 128) for n in range(len(rows)))]
        self.squares = [(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter != "#"]
        self.letters = sorted({self.letter(*square) for square in self.squares})
        self.lines, self.nodes, self.segs = [], [], {square: [] for square in self.squares}
        for x, y in self.squares:
            corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)]
            for side, other in enumerate([(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]):
                self.add_line((x, y), other, corners[side], corners[side + 1])
        self.split(0, 0, len(rows[0]), len(rows))

    def letter(self, x, y):
        return self.rows[y][x] if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0]) else "#"

    def add_line(self, square, other, start, end):
        front, back = self.letter(*square), self.letter(*other)
        if back != "#" and front + back not in self.specials:
            if back + front in self.specials or other < square:
                return
        east_wall = self.specials.get(front + ">", ()) if back == "#" and other[0] > square[0] else ()
        kind, tag, flags = (*self.specials.get(front + back, east_wall), 0, 0, 0)[:3]
        ends = [y * len(self.xs) + x for x, y in (start, end)]
        self.segs[square].append((*ends, 0, len(self.lines), 0, 0))
        if back != "#":
            self.segs[other].append((*reversed(ends), 0, len(self.lines), 1, 0))
        sides = (self.letters.index(front), NO_SIDE if back == "#" else self.letters.index(back))
        self.lines.append((*ends, flags | (1 if back == "#" else 4), kind, tag, *sides))

    def split(self, x0, y0, x1, y1):
        """The BSP tree of a box of squares, or None if all are solid."""
        if x1 - x0 > 1:
            line = (self.xs[x0 + 1], 0, 0, 64)
            halves = [self.split(x0 + 1, y0, x1, y1), self.split(x0, y0, x0 + 1, y1)]
        elif y1 - y0 > 1:
            line = (0, self.ys[y0 + 1], 64, 0)
            halves = [self.split(x0, y0 + 1, x1, y1), self.split(x0, y0, x1, y0 + 1)]
        else:
            return LEAF | self.squares.index((x0, y0)) if (x0, y0) in self.segs else None
        if None in halves:
            return halves[halves[0] is None]
        self.nodes.append((*line, *halves))
        return len(self.nodes) - 1

    def thing(self, kind, letter, flags=EVERY_SKILL):
        x, y = next(square for square in self.squares if self.letter(*square) == letter)
        return (self.xs[x] + self.xs[x + 1]) // 2, (self.ys[y] + self.ys[y + 1]) // 2, 0, kind, flags

    def lumps(self):
        return {"THINGS": pack("<5h", (self.thing(*thing) for thing in self.things)),
                "LINEDEFS": pack("<7H", self.lines),
                "SIDEDEFS": pack("<28xH", ((n,) for n in range(len(self.letters)))),
                "VERTEXES": pack("<hh", ((x, y) for y in self.ys for x in self.xs)),
                "SEGS": pack("<6H", itertools.chain(*self.segs.values())),
                "SSECTORS": pack("<HH", ((4, 4 * n) for n in range(len(self.squares)))),
                "NODES": pack("<4h16x2H", self.nodes),
                "SECTORS": b"".join(self.sectors.get(letter, sector()) for letter in self.letters)}


def wad(**maps):
    """Each map is a Plan, or a dictionary of lumps."""
    content, directory = b"", b""
    for name, lumps in maps.items():
        for lump, data in {name: b"", **(lumps.lumps() if isinstance(lumps, Plan) else lumps)}.items():
            directory += struct.pack("<II8s", 12 + len(content), len(data), lump.encode())
            content += data
    return struct.pack("<4sII", b"PWAD", len(directory) // 16, 12 + len(content)) + content + directory


def lumps_of(data, name):
    """Those of one map of a WAD."""
    count, offset = struct.unpack_from("<II", data, 4)
    entries = [(lump.rstrip(b"\0").decode(), start, size)
               for start, size, lump in struct.iter_unpack("<II8s", data[offset:offset + 16 * count])]
    first = [entry[0] for entry in entries].index(name) + 1
    return {lump: data[start:start + size] for lump, start, size in entries[first:first + 10]}


def without_things(lumps, kinds):
    things = struct.iter_unpack("<5h", lumps["THINGS"])
    return {**lumps, "THINGS": pack("<5h", (thing for thing in things if thing[3] not in kinds))}


def turned(lumps):
    """By 45 degrees, and larger by the root of 2, so that every wall is diagonal."""
    def turn(form, name, *places):
        records = [list(record) for record in struct.iter_unpack(form, lumps[name])]
        for record, at in itertools.product(records, places):
            record[at:at + 2] = record[at] - record[at + 1], record[at] + record[at + 1]
        return pack(form, records)

    return {**lumps, "VERTEXES": turn("<hh", "VERTEXES", 0), "THINGS": turn("<5h", "THINGS", 0),
            "NODES": turn("<4h16x2H", "NODES", 0, 2)}
