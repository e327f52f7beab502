"""Makes a town on hills: mesh_scene.py TRIANGLES OUT.glb OUT.bin

Half of the triangles are terrain, at a vertex a metre. The rest are buildings with storeys, rooms and stairs,
then trees, rocks and crates. Nothing is instanced. OUT.bin has the same triangles for Recast: the counts of
vertices and triangles, then their arrays.
"""
import json
import math
import random
import struct
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Faces = NDArray[np.int64]

PLOT, HOUSE, STOREY, STEPS = 40, 18, 3.2, 16  # metres, but for the last
CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], dtype=float)
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
BOX_FACES = np.array([half for a, b, c, d in SIDES for half in ((a, b, c), (a, c, d))])


class Part:
    """One mesh of the file."""

    def __init__(self, material: int) -> None:
        self.material = material
        self.points: list[Points] = []
        self.faces: list[Faces] = []
        self.point_count = self.face_count = 0

    def add(self, points: Points, faces: Faces) -> None:
        self.points.append(points)
        self.faces.append(faces + self.point_count)
        self.point_count += len(points)
        self.face_count += len(faces)

    def add_box(self, *corner_and_size: float) -> None:
        self.add(CORNERS * corner_and_size[3:] + corner_and_size[:3], BOX_FACES)


def height(x: float, z: float) -> float:
    return 14 * math.sin(x / 83) * math.cos(z / 67) + 3 * math.sin(x / 17 + z / 23) + 0.4 * math.sin(z / 3.1)


def sheet_faces(rows: int, columns: int) -> Faces:
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray(first + [0, columns, columns + 1, 0, columns + 1, 1], dtype=np.int64).reshape(-1, 3)


def terrain(left: int, top: int, side: int) -> Part:
    part = Part(0)
    points = [(x, height(x, z), z) for z in range(top, top + side + 1) for x in range(left, left + side + 1)]
    part.add(np.array(points), sheet_faces(side + 1, side + 1))
    return part


def add_storey(part: Part, y: float) -> None:
    """A floor with a stairwell, walls with a doorway each, and the stairs to the next."""
    part.add_box(2.6, y - 0.3, 0, HOUSE - 2.6, 0.3, HOUSE)
    part.add_box(0, y - 0.3, 0, 2.6, 0.3, 3)
    part.add_box(0, y - 0.3, 3 + STEPS * 0.35, 2.6, 0.3, HOUSE - 3 - STEPS * 0.35)
    for across in (0, 11, HOUSE - 0.25):
        for along, length, sill in ((0, 13, 0.0), (13, 2.4, 2.4), (15.4, HOUSE - 15.4, 0.0)):
            part.add_box(along, y + sill, across, length, STOREY - sill, 0.25)
            part.add_box(across, y + sill, along, 0.25, STOREY - sill, length)
    for step in range(STEPS):
        part.add_box(0.25, y + step * STOREY / STEPS, 3 + step * 0.35, 2.35, STOREY / STEPS, 0.35)


def building(x: float, z: float, seeded: random.Random) -> Part:
    part, storeys, turn = Part(1), seeded.randint(2, 5), seeded.uniform(0, math.tau)
    part.add_box(0, -6, 0, HOUSE, 6, HOUSE)
    for storey in range(storeys):
        add_storey(part, storey * STOREY)
        for _ in range(8):
            part.add_box(seeded.uniform(3, 16), storey * STOREY, seeded.uniform(1, 9), 1.6, 0.8, 0.8)
    part.add_box(0, storeys * STOREY, 0, HOUSE, 0.3, HOUSE)
    rotation = np.array([[math.cos(turn), 0, math.sin(turn)], [0, 1, 0],
                         [-math.sin(turn), 0, math.cos(turn)]])
    middle = np.array([HOUSE / 2, 0, HOUSE / 2])
    part.points = [(points - middle) @ rotation + (x, height(x, z) + 1, z) for points in part.points]
    return part


def add_prop(part: Part, x: float, z: float, seeded: random.Random) -> None:
    y, kind, size = height(x, z), seeded.random(), seeded.uniform(0.5, 1.6)
    if kind < 0.3:
        part.add_box(x, y - 0.2, z, size, size, size)
        return
    if kind < 0.7:
        part.add_box(x - 0.2, y - 0.5, z - 0.2, 0.4, 4, 0.4)
        y, size = y + 3.5 + size, size + 1
    down, round_ = np.meshgrid(np.linspace(math.pi, 0, 9), np.linspace(0, math.tau, 13), indexing="ij")
    ball = np.stack([np.sin(down) * np.cos(round_), np.cos(down), np.sin(down) * np.sin(round_)], axis=-1)
    part.add(ball.reshape(-1, 3) * size + (x, y, z), sheet_faces(9, 13))


def town(triangles: int) -> list[Part]:
    seeded = random.Random(1)
    plots = max(1, round(math.sqrt(triangles / 4) / PLOT))
    corners = [(x * PLOT, z * PLOT) for z in range(plots) for x in range(plots)]
    parts = [terrain(x, z, PLOT) for x, z in corners]
    parts += [building(x + PLOT / 2, z + PLOT / 2, seeded) for x, z in corners if seeded.random() < 0.7]
    for done, (x, z) in enumerate(corners):
        props, share = Part(2), (triangles - sum(part.face_count for part in parts)) / (len(corners) - done)
        while props.face_count < max(share, 1):
            add_prop(props, x + seeded.uniform(0, PLOT), z + seeded.uniform(0, PLOT), seeded)
        parts.append(props)
    return parts


def write_glb(parts: list[Part], path: Path) -> None:
    data, views, accessors = bytearray(), list[object](), list[object]()
    for part in parts:
        points, faces = np.concatenate(part.points).astype("<f4"), np.concatenate(part.faces).astype("<u4")
        accessors += [{"bufferView": len(views), "componentType": 5126, "type": "VEC3", "count": len(points),
                       "min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()},
                      {"bufferView": len(views) + 1, "componentType": 5125, "type": "SCALAR",
                       "count": faces.size}]
        for array in (points.tobytes(), faces.tobytes()):
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(array)})
            data += array
    meshes = [{"primitives": [{"attributes": {"POSITION": 2 * i}, "indices": 2 * i + 1,
                               "material": part.material}]}
              for i, part in enumerate(parts)]
    text = json.dumps({"asset": {"version": "2.0"}, "scene": 0,
                       "scenes": [{"nodes": list(range(len(parts)))}],
                       "nodes": [{"mesh": i} for i in range(len(parts))], "meshes": meshes,
                       "materials": [{"name": name} for name in ("grass", "brick", "prop")],
                       "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data)}]})
    text += " " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
                     + text.encode() + struct.pack("<I4s", len(data), b"BIN") + data)


def write_arrays(parts: list[Part], path: Path) -> None:
    whole = Part(0)
    for part in parts:
        whole.add(np.concatenate(part.points), np.concatenate(part.faces))
    path.write_bytes(struct.pack("<ii", whole.point_count, whole.face_count)
                     + np.concatenate(whole.points).astype("<f4").tobytes()
                     + np.concatenate(whole.faces).astype("<i4").tobytes())


if __name__ == "__main__":
    made = town(int(sys.argv[1]))
    write_glb(made, Path(sys.argv[2]))
    write_arrays(made, Path(sys.argv[3]))
