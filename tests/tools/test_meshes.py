"""Meshes end to end: levels of our own, and shared ones, which are not part of the repository."""

import math
import os
import sqlite3
import struct
import subprocess
import unittest
from contextlib import closing
from pathlib import Path

from harness import CLEAN, FINDINGS, ROOT, ProgramTest, read_json, without
from meshes import binary_fbx, box, floor, glb, gltf, obj, ramp, take_buffer

SAMPLES = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "mesh"
PLAIN = {"tileSize": 1, "heightUnit": 0.25, "agentRadius": 0}
YARD = floor(0, 0, 12, 9)
YARD_TILES = (40 - 6) * (30 - 6)  # at the defaults, a ledge and the radius take three tiles from each side
START = {"name": "Start", "kind": "entrance"}


def z_up(faces, scale=1):
    return [[(x * scale, -z * scale, y * scale) for x, y, z in face] for face in faces]


class MeshTest(ProgramTest):
    def audit(self, source, mesh=None, *options, status=CLEAN, **rules):
        self.write("rules.json", {"mesh": mesh or {}, "minPocketTiles": 1, **rules})
        return self.run_json("audit", source, "--rules", "rules.json", "--db", "w.wsdb", *options,
                             status=status)

    def figure(self, key, *arguments, **rules):
        return self.audit(*arguments, **rules)["maps"][-1][key]

    def walkable(self, *arguments, **rules):
        (self.folder / "w.wsdb").unlink(missing_ok=True)
        return self.figure("walkableTiles", *arguments, **rules)

    def surfaces(self, x, y):
        found = self.run_json("query", "w.wsdb", "--at", f"{x},{y}")["surfaces"]
        return sorted((surface["floor"], surface["module"], surface["walkable"]) for surface in found)

    def assert_mesh_refused(self, name, content, *parts, **mesh):
        self.write("rules.json", {"mesh": mesh})
        self.assert_refused(["audit", self.write(name, content), "--rules", "rules.json"], name, *parts)


class Formats(MeshTest):
    def test_each_format_gives_the_same_ground(self):
        self.write("a.obj", obj(Yard=YARD))
        subprocess.run(["assimp", "export", "a.obj", "text.fbx", "-ffbxa"], cwd=self.folder, check=True,
                       capture_output=True)
        apart = gltf([{"mesh": 0}], YARD)
        self.write("a b.bin", take_buffer(apart))
        apart["buffers"][0]["uri"] = "a%20b.bin"
        for name in ["a.obj", "text.fbx", self.write("a.gltf", gltf([{"mesh": 0}], YARD)),
                     self.write("b.gltf", apart),
                     self.write("a.glb", glb(gltf([{"mesh": 0}], YARD))),
                     self.write("glb.dat", self.read("a.glb")),
                     self.write("a.fbx", binary_fbx(YARD, 100, 1))]:
            self.assertEqual(self.walkable(name), YARD_TILES, name)

    def test_fbx_brings_its_unit_and_axes_and_findings_are_in_those(self):
        self.write("a.fbx", binary_fbx(z_up(YARD + floor(20, 4, 22, 6, y=3), 100), 1, 2))
        [pocket] = self.audit("a.fbx", PLAIN)["findings"]
        self.assertEqual((pocket["at"], pocket["source"]), ([20, 4, 12], [2050, -450, 300]))

    def test_up_and_scale(self):
        self.write("a.obj", obj(Yard=z_up(YARD, 100)))
        self.assertEqual(self.walkable("a.obj", {"up": "z", "scale": 0.01}), YARD_TILES)
        self.assertIn('"up": "z"', self.run_program("import", "a.obj", "--db", "other.wsdb").stderr)

    def test_nodes_move_their_children_and_a_mirrored_floor_is_still_a_floor(self):
        quarter_turn = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
        nodes = [{"translation": [100, 2, 0], "rotation": quarter_turn, "children": [1]},
                 {"scale": [-2, 1, 1], "mesh": 0}]
        self.assertEqual(self.walkable(self.write("a.gltf", gltf(nodes, YARD)), PLAIN), 24 * 9)
        self.assertEqual((self.surfaces(108, 23), self.surfaces(109, 23)), ([(8, "stuff0", True)], []))

    def test_a_folder_gives_a_map_for_each_level_and_passes_over_the_rest(self):
        self.write("d/yard.obj", obj(Yard=YARD))
        self.write("d/hall.glb", glb(gltf([{"mesh": 0}], YARD)))
        self.write("d/cup.obj", obj(Cup=box(0, 0, 0, 0.1, 0.1, 0.1)))
        self.write("d/main.obj", b"\x64\x86\0\0")
        self.write("d/bricks.png", b"\x89PNG")
        self.assertEqual([found["id"] for found in self.audit("d")["maps"]], ["hall", "yard"])
        self.assertIn("2 maps", self.run_program("init", "d").stdout)

    def test_only_an_import_of_meshes_needs_assimp(self):
        self.audit(self.write("a.obj", obj(Yard=YARD)))
        for version in range(5, 10):
            self.write(f"broken/libassimp.so.{version}", "")
        self.environment["LD_LIBRARY_PATH"] = str(self.folder / "broken")
        self.run_program("scan", "w.wsdb", "--full")
        self.assert_refused(["import", "a.obj", "--db", "w.wsdb"], "assimp, which does not load",
                            "install it")


class Ground(MeshTest):
    def test_a_steep_face_is_the_same_module_but_not_walkable(self):
        self.write("a.gltf", gltf([{"mesh": 0}], ramp(0, 0, 4, 4, 0, 4) + ramp(4, 0, 8, 4, 4, 9)))
        self.audit("a.gltf", PLAIN)
        self.assertEqual(self.surfaces(1, 1) + self.surfaces(7, 1),
                         [(8, "stuff0", True), (36, "stuff0", False)])
        self.audit("a.gltf", {**PLAIN, "maxSlope": 52, "modules": "mesh"})
        self.assertEqual(self.surfaces(7, 1), [(36, "shape0", True)])

    def test_a_box_on_the_grid_fills_just_its_tiles(self):
        self.audit(self.write("a.obj", obj(Yard=YARD, Crate=box(3, 0, 3, 5, 1.5, 5))), PLAIN)
        self.assertEqual([self.surfaces(x, 3) for x in (2, 3, 4, 5)],
                         [[(0, "Yard", True)], [(6, "Crate", True)], [(6, "Crate", True)],
                          [(0, "Yard", True)]])

    def test_a_doorway_must_be_wider_and_higher_than_the_agent(self):
        for width, lintel, radius, regions in ((2.1, 2.2, 0.6, 1), (0.9, 2.2, 0.6, 2), (0.9, 2.2, 0.3, 1),
                                               (2.1, 1.8, 0.6, 2)):
            wall = box(6, 0, 0, 6.3, 3, 3) + box(6, 0, 3 + width, 6.3, 3, 9) + box(6, lintel, 3, 6.3, 3,
                                                                                   3 + width)
            self.write("a.obj", obj(Yard=YARD, Wall=wall))
            self.assertEqual(self.figure("regions", "a.obj", {"agentRadius": radius}, "--cell", 4), regions)

    def test_a_drop_that_the_agent_may_take_is_no_ledge(self):
        self.write("a.obj", obj(Yard=floor(6, 0, 12, 9), Deck=box(0, 0, 0, 6, 1.6, 9),
                                Start=floor(3, 3, 4, 4, 1.6)))
        self.assertEqual(self.audit("a.obj", {"markers": START})["findings"][0]["kind"], "unreachable")
        [trap] = self.audit("a.obj", {"markers": START}, status=FINDINGS, agent={"maxDrop": 8})["findings"]
        self.assertEqual((trap["kind"], trap["tiles"]), ("trap", YARD_TILES // 2))

    def test_a_scan_refuses_another_agent_but_takes_other_modules(self):
        self.audit(self.write("a.obj", obj(Yard=YARD)))
        for agent in ({"height": 5}, {"stepUp": 1}, {"maxDrop": 9}):
            self.assert_refused(["scan", "w.wsdb", "--rules", self.write("r.json", {"agent": agent})],
                                "agent's")
        self.write("r.json", {"agent": {"height": 10, "neighbours": 8},
                              "modules": [{"id": "Yard", "walkable": False}]})
        self.assertEqual(self.run_json("scan", "w.wsdb", "--rules", "r.json")["maps"][0]["walkableTiles"], 0)


class Nodes(MeshTest):
    def test_markers_go_to_the_nearest_footing_of_their_own_storey(self):
        places = {"PlayerStart": [2, 0.9, 2], "Key by the edge": [11.9, 0, 4],
                  "Key on the table": [4, 0.8, 7],
                  "Key upstairs": [8, 4, 3]}
        nodes = [{"mesh": 0}] + [{"name": name, "translation": at} for name, at in places.items()]
        level = YARD + floor(6, 0, 12, 6, y=4) + box(3.5, 1, 6.5, 4.5, 1.1, 7.5)
        self.write("a.gltf", gltf(nodes, level, roots=range(len(nodes))))
        self.assertFalse(self.audit("a.gltf")["startsFromLargest"])
        markers = [{"name": "playerstart", "kind": "entrance"}, {"name": "Key*"}]
        lost, roof = self.audit("a.gltf", {"markers": markers}, status=FINDINGS)["findings"]
        self.assertEqual((lost["kind"], lost["at"], roof["severity"]), ("marker", [26, 10, 20], "warning"))

    def test_a_key_opens_a_module(self):
        nodes = [{"mesh": 0}, {"mesh": 1}, {"name": "Start", "translation": [1, 0, 1]}, {"name": "Key"}]
        mesh = {**PLAIN, "markers": [START, {"name": "Key", "grants": "red", "reach": 1}]}
        for key_x, reachable, status in ((2, 108, CLEAN), (10, 45, FINDINGS)):
            nodes[3]["translation"] = [key_x, 0, 1]
            self.write("a.gltf", gltf(nodes, floor(0, 0, 5, 9) + floor(6, 0, 12, 9), floor(5, 0, 6, 9),
                                      roots=range(4)))
            found = self.figure("reachableTiles", "a.gltf", mesh, status=status,
                                modules=[{"id": "stuff1", "requires": "red"}])
            self.assertEqual(found, reachable)

    def test_walls_block_and_ignored_nodes_take_their_children_along(self):
        nodes = [{"mesh": 0}, {"name": "Fence", "children": [2]}, {"mesh": 1}]
        self.write("a.gltf", gltf(nodes, YARD, box(5, 0, 0, 7, 3, 9), roots=(0, 1)))
        self.assertEqual(self.figure("regions", "a.gltf", {**PLAIN, "walls": "Fence"}), 2)
        self.assertEqual(self.surfaces(5, 0), [(12, "invisible wall", False)])
        self.assertEqual(self.walkable("a.gltf", {"ignore": "F*"}), YARD_TILES)

    def test_a_keep_out_covers_its_shape(self):
        mesh = {**PLAIN, "markers": {"name": "Void", "kind": "keepOut"}}
        self.write("a.obj", obj(Yard=YARD, Void=box(10, 0, 2, 30, 3, 5)))
        self.assertEqual(self.audit("a.obj", mesh, status=FINDINGS)["findings"][0]["bounds"], [10, 2, 29, 4])

    def test_a_pattern_that_matches_nothing_is_refused(self):
        self.assert_mesh_refused("a.obj", obj(Yard=YARD), '"Fence"', '"Yard"', walls="Fence")


class Joined(MeshTest):
    def setUp(self):
        super().setUp()
        self.write("d/east.obj", obj(Yard=floor(16, 0, 32, 16)))
        self.write("d/west.obj", obj(Yard=floor(0, 0, 16, 16)))
        self.mesh = {**PLAIN, "map": "world"}

    def again(self, *sources):
        return self.run_json("audit", *sources, "--db", "w.wsdb")

    def assert_as_if_new(self, report):
        fresh = self.run_json("audit", "d", "--rules", "rules.json")
        self.assertEqual([without(found, "cells", "cellSide") for found in report["maps"]],
                         [without(found, "cells", "cellSide") for found in fresh["maps"]])

    def test_only_the_cells_of_a_changed_file_are_redone(self):
        first = self.audit("d", self.mesh, "--cell", 8)
        self.assertEqual((first["work"]["cellsRasterized"], first["maps"][0]["regions"]), (8, 1))
        self.assertNotIn("cellsRasterized", self.again("d")["work"])
        self.write("d/west.obj", obj(Yard=floor(0, 0, 16, 16), Crate=box(2, 0, 2, 4, 2, 4)))
        changed = self.again("d/west.obj")
        self.assertEqual((changed["work"]["cellsRasterized"], changed["work"]["cellsWritten"]), (1, 1))
        self.assert_as_if_new(changed)
        self.run_program("verify", "w.wsdb")

    def test_a_wall_is_felt_across_the_seam_of_a_cell(self):
        self.audit("d", {**self.mesh, "agentRadius": 2}, "--cell", 8)
        self.write("d/post.obj", obj(Post=box(15, 0, 4, 16, 5, 5)))
        self.assert_as_if_new(self.again("d"))
        self.assertEqual(self.surfaces(17, 4), [(0, "Yard", False)])

    def test_files_come_and_go(self):
        self.audit("d", self.mesh, "--cell", 8)
        self.write("d/a_first.obj", obj(Yard=floor(-8, 0, 0, 8)))
        self.assertEqual(self.again("d")["work"]["cellsRasterized"], 1)
        for name, tiles in (("a_first", 512), ("west", 256)):
            (self.folder / f"d/{name}.obj").unlink()
            report = self.again("d/east.obj")
            self.assertEqual((report["maps"][0]["walkableTiles"], report["work"]["cellsWritten"]), (tiles, 0))

    def test_maps_are_joined_and_parted_by_the_rules(self):
        for mesh, ids in ((PLAIN, ["east", "west"]), (self.mesh, ["world"]), (PLAIN, ["east", "west"])):
            self.assertEqual([found["id"] for found in self.audit("d", mesh)["maps"]], ids)

    def test_a_kept_cell_loses_an_edit_that_is_undone(self):
        self.audit("d", self.mesh, "--cell", 8, modules=[{"id": "rock", "walkable": False}])
        self.run_program("edit", "w.wsdb", "--box", "1,1,2,2", "--module", "rock")
        self.assertEqual(self.again("d")["maps"][0]["walkableTiles"], 508)
        self.run_program("undo", "w.wsdb")
        self.assert_as_if_new(self.again("d"))

    def lay_terrain(self, *options, **heightmap):
        """Samples 4 m apart that rise by 0.5 m to the east, and by 0.25 m with each row."""
        samples = [200 * x + 100 * y for y in range(13) for x in range(13)]
        self.write("d/hill.r16", struct.pack("<169H", *samples))
        self.write("d/west.obj", obj(Deck=floor(-20, -20, 20, 20, y=20)))
        return self.audit("d", {**self.mesh, "terrain": "d/hill.r16"}, *options,
                          heightmap={"tileSize": 4, "heightScale": 163.84, **heightmap})

    def test_a_heightmap_lies_under_the_meshes(self):
        report = self.lay_terrain("--cell", 4)
        self.assertEqual([(found["id"], found["walkableTiles"]) for found in report["maps"]],
                         [("world", 48 * 48 + 40 * 40)])
        self.assertEqual(self.surfaces(15, 7), [(10, "terrain", True), (80, "Deck", True)])
        self.assert_as_if_new(report)
        self.write("d/hill.r16", struct.pack("<H", 400) + self.read("d/hill.r16")[2:])
        self.assertEqual(self.again("d")["work"]["cellsRasterized"], 1)
        self.assert_refused(["import", "d/hill.r16", "--db", "w.wsdb"], '"terrain" under meshes')

    def test_a_heightmap_lies_where_its_engine_has_it(self):
        for heightmap, x, y in (({"engine": "unity"}, -16, 7), ({"engine": "blender", "origin": [0, 8, 0]},
                                                                15, -1), ({"flipY": True}, 15, 40),
                                ({"engine": "godot", "origin": [-4, 0, 8]}, 11, 15)):
            self.assert_as_if_new(self.lay_terrain("--cell", 8, **heightmap))
            self.assertEqual(self.surfaces(x, y)[0], (10, "terrain", True), heightmap)
        self.lay_terrain(waterLevel=2)
        self.assertEqual(self.surfaces(0, 0)[0], (1, "water", False))


class BadInput(MeshTest):
    def test_truncated_files(self):
        whole = {"a.glb": glb(gltf([{"mesh": 0}], YARD)), "a.fbx": binary_fbx(YARD, 100, 1),
                 "a.gltf": self.read(self.write("a.gltf", gltf([{"mesh": 0}], YARD)))}
        for name, data in whole.items():
            for length in range(5, len(data) - 30, 97):
                self.assert_mesh_refused(name, data[:length])
        self.assert_mesh_refused("a.obj", obj(Yard=YARD) + "f 1 2", "cut short")
        self.assert_mesh_refused("a.obj", "v 0 0 0\nv 9 0 0\nf 1 2 3\n", "export it again")
        apart = gltf([{"mesh": 0}], YARD)
        data, apart["buffers"][0]["uri"] = take_buffer(apart), "a.bin"
        self.assert_mesh_refused("a.gltf", apart, 'no file "a.bin"')
        self.write("a.bin", data[:-1])
        self.assert_mesh_refused("a.gltf", apart, "cut short")

    def test_nodes_that_refer_to_themselves(self):
        for children in ([[0]], [[1], [0]], [[1, 1], []], [[], [2], [1]],
                         [[n + 1] for n in range(1200)] + [[]]):
            nodes = [{"mesh": 0, "children": own} for own in children]
            self.assert_mesh_refused("a.gltf", gltf(nodes, YARD), "nodes[")
            self.assert_mesh_refused("a.glb", glb(gltf(nodes, YARD)), "nodes[")
        self.assert_mesh_refused("a.fbx", binary_fbx(YARD, 100, 1, [(1, 0), (2, 1), (3, 1), (1, 3)]),
                                 "refers to itself")

    def test_coordinates_that_are_no_numbers(self):
        for value in (math.nan, math.inf):
            level = YARD + floor(0, 0, 1, 1, y=value)
            self.assert_mesh_refused("a.obj", obj(Rock=level), "NaN", '"Rock"')
            self.assert_mesh_refused("a.gltf", gltf([{"name": "Rock", "mesh": 0}], level), "NaN", '"ignore"')

    def test_absurd_scales(self):
        for mesh, setting in (({"scale": 1e4}, "maxTiles"), ({"scale": 1e9}, "scale"),
                              ({"scale": 1e-3}, "scale"),
                              ({"tileSize": 0.001}, "agentRadius"), ({"maxTiles": 1000}, "maxTiles")):
            self.assert_mesh_refused("a.obj", obj(Yard=YARD), f'"{setting}"', **mesh)

    def test_no_triangles_and_packed_ones(self):
        self.assert_mesh_refused("a.obj", obj(Yard=YARD), "no triangles", ignore="*")
        packed = {**gltf([{"mesh": 0}], YARD), "extensionsRequired": ["KHR_mesh_quantization"]}
        self.assert_mesh_refused("a.gltf", packed, "KHR_mesh_quantization")


@unittest.skipUnless(SAMPLES.is_dir(), f"there is no {SAMPLES}")
class Samples(MeshTest):
    def test_walkable_ground_is_that_of_recast(self):
        for name in ("nav_test.obj", "undulating.obj"):
            expected = read_json(SAMPLES / "expected.json")[name]["recast"]["walkable_spans_after_erosion"]
            self.assertAlmostEqual(self.walkable(SAMPLES / name) / expected, 1, delta=0.01)

    def test_the_ends_of_all_paths_are_connected(self):
        lines = (SAMPLES / "nav_mesh_test.txt").read_text(encoding="utf-8").splitlines()
        paths = [[float(word) for word in line.split()[1:7]] for line in lines if line.startswith("pf")]
        self.assertEqual(len(paths), 21)
        for start in {tuple(path[:3]) for path in paths}:
            places = [start] + [path[3:] for path in paths if tuple(path[:3]) == start]
            nodes = [{"name": "Goal" if n else "Start", "translation": at} for n, at in enumerate(places)]
            self.write("places.gltf", gltf(nodes, YARD, roots=range(len(nodes))))
            report = self.audit(SAMPLES / "nav_test.obj",
                                {"map": "test", "markers": [START, {"name": "Goal"}]}, "places.gltf")
            self.assertEqual((report["startsFromLargest"], report["findingCounts"].get("marker", 0)),
                             (False, 0))
            with closing(sqlite3.connect(self.folder / "w.wsdb")) as world:
                self.assertEqual(world.execute("SELECT count(*) FROM marker").fetchone(), (len(places),))

    def test_every_cell_size_and_thread_count_gives_the_same(self):
        results = []
        for side, threads in ((256, 1), (128, 2), (64, 8), (32, 1), (16, 3), (8, 1), (4, 2)):
            report = self.audit(SAMPLES / "nav_test.obj", {}, "--cell", side, "--threads", threads)
            results.append((without(report["maps"][0], "cells", "cellSide"), report["findings"]))
            self.assertEqual(results[-1], results[0])

    def test_every_file_imports(self):
        settings = {"fdm6.obj": {"scale": 0.05}, "town_model.gltf": {"tileSize": 2},
                    "level_mesh.obj": {"agentRadius": 0}}
        for name in set(read_json(SAMPLES / "expected.json")) - {"nav_mesh_test.txt"}:
            self.assertGreater(self.walkable(SAMPLES / name, settings.get(name)), 100, name)
