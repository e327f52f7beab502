"""Writes MagicaVoxel files for the tests."""

import struct


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def chunk(name, content=b"", children=b""):
    return name.encode() + numbers(len(content), len(children)) + content + children


def dictionary(**entries):
    texts = [text if isinstance(text, bytes) else str(text).encode()
             for key, value in entries.items() for text in ("_" + key, value)]
    return numbers(len(entries)) + b"".join(numbers(len(text)) + text for text in texts)


def vox(*chunks):
    return b"VOX " + numbers(150) + chunk("MAIN", children=b"".join(chunks))


def block(width, depth, height):
    return [(x, y, z) for x in range(width) for y in range(depth) for z in range(height)]


def model(voxels, colour=1):
    size = [max(voxel[axis] for voxel in voxels) + 1 for axis in range(3)]
    content = b"".join(bytes([*voxel, colour]) for voxel in voxels)
    return chunk("SIZE", numbers(*size)) + chunk("XYZI", numbers(len(voxels)) + content)


def transform(node, child, at=(0, 0, 0), rotation=4, layer=-1, frames=1, **attributes):
    frame = dictionary(t=" ".join(map(str, at)), r=rotation)
    head = numbers(node) + dictionary(**attributes)
    return chunk("nTRN", head + numbers(child, -1, layer, frames) + frame * frames)


def group(node, children, **attributes):
    return chunk("nGRP", numbers(node) + dictionary(**attributes) + numbers(len(children), *children))


def shape(node, index, **attributes):
    return chunk("nSHP", numbers(node) + dictionary(**attributes) + numbers(1, index) + dictionary())


def layer(number, **attributes):
    return chunk("LAYR", numbers(number) + dictionary(**attributes) + numbers(-1))


def graph(*objects):
    """Each object is the index of a model, and the arguments of its transform."""
    nodes = [transform(2 + 2 * n, 3 + 2 * n, **how) + shape(3 + 2 * n, index)
             for n, (index, how) in enumerate(objects)]
    return transform(0, 1) + group(1, [2 + 2 * n for n in range(len(objects))]) + b"".join(nodes)


def doubling(levels):
    """A graph that places model 0 two to the power of `levels` times."""
    return b"".join(group(n, [n + 1, n + 1]) for n in range(levels)) + shape(levels, 0)
