#!/usr/bin/python3
"""Usage: tests/release/freeze.py PROGRAM FOLDER

Records what a release promises in its folder, which holds its rules and maps: the header, the list of
promises, a world, a baseline, and the answers that they give. Never run it on a version that is released."""

import contextlib
import json
import os
import shutil
import sqlite3
import struct
import sys
import tempfile
from pathlib import Path

os.environ["WORLDSCAN"] = sys.argv[1] if len(sys.argv) == 3 else sys.exit(__doc__)
sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
import vox_files  # noqa: E402
import wads  # noqa: E402
from answers import BASELINE, WORLD, answers_of, run  # noqa: E402
from promises import HEADER, promises_of  # noqa: E402

EDITS = ["--map town --module wall --at -3,1",
         "--map town --module floor --box 7,0,9,0",
         "--map town --module tower --fill 2,2",
         "--map town --module floor --add --sphere 5,2,12,1",
         "--map vault --carve --box 8,4,9,5",
         "--map yard --module wall --at 5,2",
         "--map town --module gate --at 0,2,5",
         "--map blocks --carve --box 1,-2,0,1,-2,0",
         "--map town --module floor --at 1,-2"]


def write_binary_maps(maps):
    blue_door = (26,)
    plan = wads.Plan(["sadb"], [(wads.START, "s"), (wads.BLUE_CARD, "a"), (wads.MEDIKIT, "b")],
                     {"ad": blue_door, "b>": (11,)}, widths={0: 48, 1: 48, 2: 16, 3: 48}, heights={0: 48},
                     s=wads.sector(0, 72), a=wads.sector(8, 128, flats=(b"MUD", b"F_SKY1")),
                     d=wads.sector(8, 8), b=wads.sector(0, 96, light=96))
    (maps / "base.wad").write_bytes(wads.wad(MAP01=plan))
    heights = [4, 5, 6, 30, 31, 4, 5, 6, 30, 31, 4, 0, 7, 8, 9, 5, 5, 6, 7, 8]
    (maps / "hills.r16").write_bytes(struct.pack(">20H", *heights))
    models = vox_files.model(vox_files.block(4, 4, 1)) + vox_files.model([(0, 0, 0)], 2)
    graph = vox_files.graph((0, {"at": (2, 2, 0)}), (1, {"at": (3, 3, 5), "name": "orb", "hidden": 1}),
                            (1, {"at": (0, 0, 9), "name": "cloud"}))
    (maps / "blocks.vox").write_bytes(vox_files.vox(models, graph))


def make_skipped_edit(folder, world):
    gone = folder / "maps" / "gone.map"
    gone.write_text("type octile\nheight 1\nwidth 1\nmap\n.\n")
    run(folder, f"import maps --db {world}")
    run(folder, f"edit {world} --map gone --module wall --at 0,0")
    gone.unlink()
    run(folder, f"import maps --db {world}")


def make_world(folder):
    """The baseline is from before the edits, so that findings of every standing are left. The world is a copy
    from another folder, so that it has a home."""
    (folder / "home").mkdir()
    world = f"home/{WORLD}"
    run(folder, f"audit maps --rules rules.json --db {world} --cell 4 --label imported")
    run(folder, f"baseline {world} --out {BASELINE}")
    make_skipped_edit(folder, world)
    for edit in EDITS:
        run(folder, f"edit {world} {edit}")
    run(folder, f"undo {world}")
    run(folder, f"scan {world}")
    run(folder, f"copy {world} {WORLD}")
    shutil.rmtree(folder / "home")
    with contextlib.closing(sqlite3.connect(folder / WORLD)) as database:
        database.executescript("PRAGMA page_size = 512; VACUUM")


def main(release):
    write_binary_maps(release / "maps")
    shutil.copy(HEADER, release)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(release, Path(scratch) / "work", ignore=lambda *_: [WORLD]))
        make_world(folder)
        for name in (WORLD, BASELINE):
            shutil.copy(folder / name, release)
        (release / "promises.txt").write_text("".join(line + "\n" for line in promises_of(folder / WORLD)))
        lines = (f"{json.dumps(question)}: {json.dumps(answer, ensure_ascii=False, separators=(',', ':'))}"
                 for question, answer in answers_of(folder).items())
        (release / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


main(Path(sys.argv[2]))
