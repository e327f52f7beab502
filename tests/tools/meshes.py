"""Small levels as OBJ and glTF. Y is up, and a face is anticlockwise when seen from its front."""

import base64
import json
import struct

BOX_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def ramp(x0, z0, x1, z1, y0, y1):
    """From y0 at x0 to y1 at x1."""
    return [[(x0, y0, z0), (x0, y0, z1), (x1, y1, z1), (x1, y1, z0)]]


def floor(x0, z0, x1, z1, y=0):
    return ramp(x0, z0, x1, z1, y, y)


def box(x0, y0, z0, x1, y1, z1):
    corners = [(x, y, z) for x in (x0, x1) for y in (y0, y1) for z in (z0, z1)]
    return [[corners[i] for i in side] for side in BOX_SIDES]


def obj(**objects):
    lines = []
    for name, faces in objects.items():
        lines.append(f"o {name}")
        for face in faces:
            lines += [f"v {x} {y} {z}" for x, y, z in face]
            lines.append("f " + " ".join(str(i) for i in range(-len(face), 0)))
    return "\n".join(lines) + "\n"


def gltf(nodes, *meshes, roots=(0,)):
    """Each mesh is a list of quads. Mesh n has the material `stuff{n}`."""
    data, views, accessors = b"", [], []
    for quads in meshes:
        points = [quad[i] for quad in quads for i in (0, 1, 2, 0, 2, 3)]
        accessors.append({"bufferView": len(views), "componentType": 5126, "type": "VEC3",
                          "count": len(points)})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 12 * len(points)})
        data += b"".join(struct.pack("<3f", *point) for point in points)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(roots)}], "nodes": nodes,
            "meshes": [{"name": f"shape{n}", "primitives": [{"attributes": {"POSITION": n}, "material": n}]}
                       for n in range(len(meshes))],
            "materials": [{"name": f"stuff{n}"} for n in range(len(meshes))],
            "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data), "uri": uri}]}


def take_buffer(document):
    return base64.b64decode(document["buffers"][0].pop("uri").split(",")[1])


def glb(document):
    data = take_buffer(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text
            + struct.pack("<I4s", len(data), b"BIN") + data)


def fbx_value(value):
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value)) + value.encode()
    if isinstance(value, list):
        kind = "d" if isinstance(value[0], float) else "i"
        packed = struct.pack(f"<{len(value)}{kind}", *value)
        return kind.encode() + struct.pack("<III", len(value), 0, len(packed)) + packed
    if isinstance(value, tuple):
        return b"L" + struct.pack("<q", *value)
    return b"D" + struct.pack("<d", value) if isinstance(value, float) else b"I" + struct.pack("<i", value)


def fbx_records(start, records):
    """Each record is its name, its values, and any children. A value of (n,) is the id of an object."""
    data = b""
    for name, values, *children in records:
        head = b"".join(map(fbx_value, values))
        inner = start + len(data) + 13 + len(name) + len(head)
        body = fbx_records(inner, children) if children else b""
        data += struct.pack("<IIIB", inner + len(body), len(values), len(head), len(name)) + name.encode()
        data += head + body
    return data + bytes(13)


def binary_fbx(quads, centimetres, up_axis, connections=((1, 0), (2, 1))):
    """Object 1 is the model, 2 its geometry, and 3 an empty model."""
    points = [float(value) for quad in quads for point in quad for value in point]
    indices = [~i if i % 4 == 3 else i for i in range(4 * len(quads))]
    settings = [("P", ["UpAxis", "int", "Integer", "", up_axis]),
                ("P", ["UnitScaleFactor", "double", "Number", "", float(centimetres)])]
    head = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    return head + fbx_records(len(head), [
        ("FBXHeaderExtension", [], ("FBXVersion", [7400])),
        ("GlobalSettings", [], ("Properties70", [], *settings)),
        ("Objects", [], ("Model", [(1,), "Yard\0\1Model", "Mesh"], ("Version", [232])),
         ("Geometry", [(2,), "Yard\0\1Geometry", "Mesh"], ("Vertices", [points]),
          ("PolygonVertexIndex", [indices])),
         ("Model", [(3,), "Loop\0\1Model", "Null"], ("Version", [232]))),
        ("Connections", [], *(("C", ["OO", (child,), (parent,)]) for child, parent in connections))])
