"""Rows for the Tiled reader. Run by itself on a folder, this is their peer: it parses and inflates."""
import base64
import json
import random
import shutil
import struct
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from process import alternate, run
from result import MIB, Result
from workshop import Workshop

LAYERS = "Ground", "Decor", "Collision"
LAYER_SIDE = 4096
MANA_WORLD_RULES = {
    "tiled": {"collision": {"layer": "Collision", "walkableTiles": [0]},
              "warps": {"type": "warp", "map": "dest_map", "x": "dest_x", "y": "dest_y",
                        "skipIf": "ignore"}},
    "markers": [{"kind": "entrance", "map": "029-2", "at": [22, 24]}]}


def parse_and_inflate(folder: Path) -> float:
    """The seconds that it takes, without starting Python. CSV layers stay text."""
    began = time.perf_counter()
    for path in folder.rglob("*.t[ms]x"):
        for data in ElementTree.parse(path).iter("data"):
            if data.get("compression"):
                zlib.decompress(base64.b64decode(data.text or ""), zlib.MAX_WBITS | 32)
    return time.perf_counter() - began


def mana_world(shop: Workshop) -> Iterator[Result]:
    if not shop.mana_world or not shop.mana_world.is_dir():
        print("mana-world is skipped, since --mana-world names no folder", file=sys.stderr)
        return
    rules = shop.scratch / "mana-world.json"
    links = [str(path.resolve()) for path in shop.mana_world.glob("links.csv")]
    rules.write_text(json.dumps({**MANA_WORLD_RULES, "links": links}), encoding="utf-8")
    audit = [shop.program, "audit", shop.mana_world, "--rules", rules]
    peer, ours = alternate(shop.runs, lambda: float(run([sys.executable, __file__, shop.mana_world]).output),
                           lambda: run(audit, accept=(1,)).seconds)
    yield Result("`audit` of The Mana World against parsing and inflating its files",
                 f"{ours:.3f} s against {peer:.3f} s", ours / peer, "times as long", at_most=2)


def rows_of(side: int, spell: str) -> Iterator[bytes]:
    """A few random rows, repeated: random tiles throughout would take minutes to spell."""
    seeded = random.Random(1)
    rows = [[seeded.randrange(200) if seeded.random() < 0.4 else 0 for _ in range(side)] for _ in range(61)]
    spelled = [b"".join((spell % gid).encode() if spell else struct.pack("<I", gid) for gid in row)
               for row in rows]
    return (spelled[y % len(spelled)] for y in range(side))


def packed(side: int, compression: str, scratch: Path) -> Iterator[bytes]:
    path = scratch / "layer"
    deflater = zlib.compressobj(1, wbits=zlib.MAX_WBITS | (16 if compression == "gzip" else 0))
    deflates = compression in ("gzip", "zlib")
    with path.open("wb") as file:
        file.writelines(deflater.compress(row) if deflates else row for row in rows_of(side, ""))
        file.write(deflater.flush() if deflates else b"")
    if compression == "zstd":
        run(["zstd", "-qf", "--rm", path])
        path = path.with_suffix(".zst")
    with path.open("rb") as file:
        yield from map(base64.b64encode, iter(lambda: file.read(3 << 16), b""))


def listed(side: int) -> Iterator[bytes]:
    return (row[1:] if y == 0 else row for y, row in enumerate(rows_of(side, ",%d")))


def tmx(side: int, encoding: str, scratch: Path) -> Iterator[bytes]:
    yield f'<map width="{side}" height="{side}" tilewidth="8" tileheight="8"><tileset firstgid="1"/>'.encode()
    compression = "" if encoding == "base64" else encoding
    for name in LAYERS:
        yield f'<layer name="{name}">'.encode()
        if encoding == "xml":
            yield b"<data>"
            yield from rows_of(side, '<tile gid="%d"/>')
        elif encoding == "csv":
            yield b'<data encoding="csv">'
            yield from listed(side)
        else:
            yield f'<data encoding="base64" compression="{compression}">'.encode()
            yield from packed(side, compression, scratch)
        yield b"</data></layer>"
    yield b"</map>"


def tmj(side: int, encoding: str, scratch: Path) -> Iterator[bytes]:
    yield f'{{"width": {side}, "height": {side}, "tilewidth": 8, "tileheight": 8, "layers": ['.encode()
    for name in LAYERS:
        yield f'{"" if name == LAYERS[0] else ","}{{"type": "tilelayer", "name": "{name}", '.encode()
        yield b'"data": [' if encoding == "array" else b'"encoding": "base64", "data": "'
        yield from listed(side) if encoding == "array" else packed(side, "", scratch)
        yield b"]}" if encoding == "array" else b'"}'
    yield b'], "tilesets": [{"firstgid": 1}]}'


def memory(shop: Workshop) -> Iterator[Result]:
    side = min(LAYER_SIDE, shop.side // 4)
    forms = [(tmx, encoding) for encoding in ("xml", "csv", "base64", "gzip", "zlib")]
    if shutil.which("zstd"):
        forms.append((tmx, "zstd"))
    else:
        print("zstd layers are skipped, since the program zstd is not installed", file=sys.stderr)
    rules = shop.scratch / "large.json"
    rules.write_text(json.dumps({"tiled": {"collision": {"layer": LAYERS[-1]}}}), encoding="utf-8")
    for spell, encoding in forms + [(tmj, "array"), (tmj, "base64")]:
        path, world = shop.scratch / f"large.{spell.__name__}", shop.scratch / "large.wsdb"
        with path.open("wb") as file:
            file.writelines(spell(side, encoding, shop.scratch))
        outcome = run([shop.program, "import", path, "--db", world, "--rules", rules])
        yield Result(f"Peak memory of `import`, {len(LAYERS)} layers of {side:,}², {path.suffix}, {encoding}",
                     f"{path.stat().st_size / MIB:.0f} MiB in {outcome.seconds:.1f} s",
                     outcome.peak_bytes / MIB, "MiB", at_most=256)
        path.unlink()
        world.unlink()


if __name__ == "__main__":
    print(parse_and_inflate(Path(sys.argv[1])))
