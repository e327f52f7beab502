"""Reads the meshes that export writes, as lists of (material, corners, normal)."""

import json
import struct

import numpy


def read_obj(path):
    vectors, faces, material = {"v": [], "vn": []}, [], None
    for keyword, *words in (line.split() for line in path.read_text(encoding="utf-8").splitlines() if line):
        if keyword in vectors:
            vectors[keyword].append([float(word) for word in words])
        elif keyword == "usemtl":
            material, = words
        elif keyword == "f":
            places = [word.split("/") for word in words]
            faces.append((material, numpy.array([vectors["v"][int(place[0]) - 1] for place in places]),
                          numpy.array(vectors["vn"][int(places[0][2]) - 1])))
    return faces


def split_glb(path):
    data = path.read_bytes()
    magic, version, size, json_size, json_type = struct.unpack_from("<4sIII4s", data)
    buffer = data[28 + json_size:]
    assert (magic, version, size, json_type, json_size % 4) == (b"glTF", 2, len(data), b"JSON", 0)
    assert struct.unpack_from("<I4s", data, 20 + json_size) == (len(buffer), b"BIN\0")
    document = json.loads(data[20:20 + json_size])
    assert document["buffers"] == [{"byteLength": len(buffer)}]
    return document, buffer


def read_accessor(document, buffer, index):
    accessor = document["accessors"][index]
    view = document["bufferViews"][accessor["bufferView"]]
    data = memoryview(buffer)[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]
    if accessor["type"] == "SCALAR":
        return numpy.ndarray(accessor["count"], "<u4", data, accessor["byteOffset"])
    values = numpy.ndarray((accessor["count"], 3), "<f4", data, accessor["byteOffset"],
                           (view["byteStride"], 4)).astype(float)
    if "min" in accessor:
        assert [accessor["min"], accessor["max"]] == [values.min(0).tolist(), values.max(0).tolist()]
    return values


def read_glb(path):
    """Each two triangles are put together again as their quad."""
    document, buffer = split_glb(path)
    root, faces = document["nodes"][0], []
    for node in (document["nodes"][index] for index in root["children"]):
        for part in document["meshes"][node["mesh"]]["primitives"]:
            places, normals = (read_accessor(document, buffer, part["attributes"][key])
                               for key in ("POSITION", "NORMAL"))
            places = places + node["translation"] + root["translation"]
            indices = read_accessor(document, buffer, part["indices"])
            for a, b, c, a_again, c_again, d in indices.reshape(-1, 6):
                assert (a, c) == (a_again, c_again)
                faces.append((document["materials"][part["material"]]["name"],
                              places[[a, b, c, d]], normals[a]))
    return faces


def read_model(path):
    """Checks that every face is wound anticlockwise about its normal."""
    faces = read_obj(path) if path.suffix == ".obj" else read_glb(path)
    corners, normals = (numpy.array([face[i] for face in faces]) for i in (1, 2))
    turns = numpy.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert numpy.allclose(turns / numpy.linalg.norm(turns, axis=1, keepdims=True), normals, atol=1e-6)
    return faces


def bounds_of(faces):
    corners = numpy.concatenate([corners for _, corners, _ in faces])
    return [corners.min(0).round(5).tolist(), corners.max(0).round(5).tolist()]


def area_of(faces):
    corners = numpy.array([corners for _, corners, _ in faces])
    spokes = corners[:, 1:] - corners[:, :1]
    return numpy.linalg.norm(numpy.cross(spokes[:, :-1], spokes[:, 1:]), axis=2).sum() / 2


def volume_of(faces):
    """Positive for a closed mesh that faces outwards."""
    corners = numpy.array([corners for _, corners, _ in faces])
    return (numpy.linalg.det(corners[:, [0, 1, 2]]).sum() + numpy.linalg.det(corners[:, [0, 2, 3]]).sum()) / 6
