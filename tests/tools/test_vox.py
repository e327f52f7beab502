"""MagicaVoxel scenes: ones that the tests write, and real ones, which are not part of the repository."""

import itertools
import json
import math
import os
import unittest
from pathlib import Path

from harness import CLEAN, FINDINGS, ROOT, ProgramTest, read_json
from vox_files import block, chunk, graph, group, layer, model, numbers, shape, transform, vox

SCENES = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "vox"
SLAB, CUBE = model(block(16, 16, 1)), model(block(1, 1, 1), colour=2)


def orientations():
    """Each of the 48 as its code and its matrix; half are rotations, and half mirror too."""
    for axes in itertools.permutations(range(3)):
        for signs in itertools.product([1, -1], repeat=3):
            code = axes[0] | axes[1] << 2 | sum(16 << row for row in range(3) if signs[row] < 0)
            yield code, [[signs[row] * (axis == axes[row]) for axis in range(3)] for row in range(3)]


def moved(matrix, point, shift):
    return [sum(a * b for a, b in zip(row, point)) + t for row, t in zip(matrix, shift)]


def centred(voxel, size):
    return [v + 0.5 - side // 2 for v, side in zip(voxel, size)]


def floored(point):
    return tuple(map(math.floor, point))


class VoxTest(ProgramTest):
    def load(self, source, *options, **rules):
        (self.folder / "w.wsdb").unlink(missing_ok=True)
        source = self.write("a.vox", source) if isinstance(source, bytes) else source
        return self.run_program("import", source, "--db", "w.wsdb", "--rules", self.write("r.json", rules),
                                *options).stderr

    def exported(self):
        return json.loads(self.run_program("export", "w.wsdb", "--out", "-").stdout)

    def voxels(self):
        """The module of each, by MagicaVoxel's coordinates."""
        return {(x, -y - 1, z): module for x, y, bottom, top, module in self.exported()["scenes"][0]["spans"]
                for z in range(bottom, top)}


class Placement(VoxTest):
    def test_init_says_when_it_has_not_measured_headroom(self):
        for voxels, said in ([(0, 0, 0)], False), ([(0, 0, 0), (0, 0, 2)], True):
            notes = self.run_program("init", self.write("a.vox", vox(model(voxels))), "--out", "-").stderr
            self.assertEqual("headroom" in notes, said)

    def test_without_a_graph_voxels_stay_where_they_are(self):
        self.load(vox(model([(0, 0, 0), (5, 2, 7), (255, 255, 255)], colour=9)))
        self.assertEqual(self.voxels(), {(0, 0, 0): "9", (5, 2, 7): "9", (255, 255, 255): "9"})

    def test_an_l_in_every_orientation_touches_its_wall(self):
        size = (3, 4, 5)
        letter = [voxel for voxel in block(*size) if voxel[0] == 0 or voxel[2] == 0]
        objects, wanted = [], {}
        for n, (code, matrix) in enumerate(orientations()):
            at = (-3, 10 * n - 240, 1)
            own = [floored(moved(matrix, centred(voxel, size), at)) for voxel in letter]
            wall = (max(x for x, _, _ in own) + 1, at[1], 1)
            objects += [(0, {"at": at, "rotation": code}), (1, {"at": wall})]
            wanted.update({voxel: "1" for voxel in own})
            wanted.update({(wall[0], wall[1] + y - 4, z - 3): "2" for _, y, z in block(1, 8, 8)})
        self.assertEqual(len(wanted), 48 * (len(letter) + 64))
        for side in [4, 32, 256]:
            self.load(vox(model(letter), model(block(1, 8, 8), colour=2), graph(*objects)), "--cell", side)
            self.assertEqual(self.voxels(), wanted)

    def test_a_room_of_turned_walls_is_tight(self):
        turned = [{"at": (0, 0, -2)}, {"at": (0, 0, 2), "rotation": 4 | 32 | 64},
                  {"at": (-2, 0, 0), "rotation": 2 | 4 | 64}, {"at": (2, 0, 0), "rotation": 2 | 4 | 16},
                  {"at": (0, -2, 0), "rotation": 8 | 64}, {"at": (0, 2, 0), "rotation": 8 | 32}]
        self.load(vox(model(block(4, 4, 1)), graph(*[(0, how) for how in turned])), minCavityVolume=1)
        self.assertEqual(set(self.voxels()), {(x - 2, y - 2, z - 2) for x, y, z in block(4, 4, 4)
                                              if not {x, y, z} <= {1, 2}})
        self.assertEqual(self.run_json("scan", "w.wsdb")["findingCounts"]["cavity"], 1)

    def test_transforms_compose_from_the_root(self):
        voxels, kinds = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (1, 2, 3)], list(orientations())
        for (outer, outer_matrix), (inner, inner_matrix) in zip(kinds[::7], kinds[::-5]):
            self.load(vox(model(voxels), shape(3, 0), transform(2, 3, (1, -20, 300), inner), group(1, [2]),
                          transform(0, 1, (-7, 5, 2), outer)))
            points = [moved(inner_matrix, centred(voxel, (2, 3, 4)), (1, -20, 300)) for voxel in voxels]
            wanted = {floored(moved(outer_matrix, point, (-7, 5, 2))) for point in points}
            self.assertEqual(set(self.voxels()), wanted)

    def test_edits_take_the_coordinates_of_the_scene(self):
        self.load(vox(model(block(4, 4, 4))))
        self.run_program("edit", "w.wsdb", "--source-units", "--carve", "--box", "0,1,1,3,2,2")
        self.run_program("edit", "w.wsdb", "--source-units", "--add", "--module", "1", "--sphere=9.5,.5,7,0")
        self.assertEqual(set(self.voxels()), {(9, 0, 7)} | {(x, y, z) for x, y, z in block(4, 4, 4)
                                                            if not {y, z} <= {1, 2}})

    def test_the_later_object_gives_the_colour(self):
        self.load(vox(model(block(1, 1, 3), colour=7), CUBE, graph((0, {}), (1, {}))))
        self.assertEqual(self.voxels(), {(0, 0, -1): "7", (0, 0, 0): "2", (0, 0, 1): "7"})

    def test_the_gap_between_objects_costs_nothing(self):
        self.load(vox(CUBE, graph((0, {"at": (-8000000,) * 3}), (0, {"at": (8000000,) * 3}))), "--cell", 4)
        self.assertEqual(self.run_json("info", "w.wsdb")["maps"][0]["cellCount"], 2)

    def test_more_voxels_than_are_sorted_at_once(self):
        stack = [(0, {"at": (32, -32, 16 * n)}) for n in range(65)]
        self.load(vox(model(block(64, 64, 16)), graph(*stack)), "--cell", 32)
        spans = self.exported()["scenes"][0]["spans"]
        self.assertCountEqual(spans, [[x, y, -8, 1032, "1"] for x, y, _ in block(64, 64, 1)])


class Settings(VoxTest):
    def test_hidden_nodes_groups_and_layers(self):
        scene = vox(CUBE, layer(3, hidden=1, name="Props"), layer(2, hidden=0), transform(0, 1),
                    group(1, [2, 3, 4, 5, 6]), shape(10, 0), shape(11, 0, hidden=1),
                    group(12, [10], hidden=1), transform(6, 12, (4, 0, 0)),
                    transform(2, 10, (0, 0, 0), layer=2), transform(3, 10, (1, 0, 0), hidden=1, name="lamp"),
                    transform(4, 10, (2, 0, 0), layer=3), transform(5, 11, (3, 0, 0)))
        self.assertIn("hidden objects are left out (4)", self.load(scene))
        self.assertEqual(list(self.voxels()), [(0, 0, 0)])
        self.assertEqual(self.load(scene, vox={"includeHidden": True}), "")
        self.assertEqual(len(self.voxels()), 5)
        self.load(scene, vox={"includeHidden": True, "ignore": ["props", "l?mp"]})
        self.assertEqual(sorted(x for x, _, _ in self.voxels()), [0, 3, 4])
        self.assert_refused(["scan", "w.wsdb", "--rules", self.write("r.json", {})], "import")

    def test_named_objects_are_markers(self):
        scene = self.write("a.vox", vox(SLAB, CUBE, graph(
            (0, {}), (0, {"at": (0, 0, 6)}), (1, {"at": (1, 1, 1), "name": "Spawn"}),
            (1, {"at": (4, 4, 7), "name": "key red"}), (1, {"at": (5, 5, 1), "name": b"key \xe9"}))))
        [found] = self.run_json("audit", scene)["maps"]
        self.assertEqual((found["reachableTiles"], found["unreachableTiles"]), (256, 256))
        markers = [{"name": "spawn", "kind": "entrance"}, {"name": "key*", "grants": "red"}]
        rules = {"vox": {"markers": markers}}
        report = self.run_json("audit", scene, "--rules", self.write("r.json", rules), status=FINDINGS)
        self.assertEqual([(each["kind"], each["severity"], each["at"][:2]) for each in report["findings"]],
                         [("marker", "error", [4, -5]), ("unreachable", "warning", [-8, -8])])
        self.assertEqual(floored(report["findings"][0]["source"][:2]), (4, 4))
        self.load(scene, vox={"markers": {"name": "key red", "solid": True}})
        self.assertEqual(list(self.voxels().values()).count("2"), 3)

    def test_a_pattern_must_match_in_some_file(self):
        self.write("maps/a.vox", vox(CUBE, graph((0, {"name": "tree"}))))
        self.write("maps/b.vox", vox(CUBE, graph((0, {}), (0, {"name": "bush"}))))
        self.load("maps", vox={"ignore": "bush"})
        self.assert_refused(["audit", "maps/a.vox", "--rules", "r.json"], "a.vox", '"bush"', '"tree"')
        self.assertIn("2 maps", self.run_program("init", "maps").stdout)

    def test_colours_are_modules_and_the_legend_renames_them(self):
        cubes = [model([(0, 0, 0)], colour=colour) for colour in [1, 2, 37, 216, 255]]
        placed = graph(*[(n, {"at": (n, 0, 0)}) for n in range(5)])
        self.load(vox(*cubes, placed))
        self.assertEqual({each["id"]: each["color"] for each in self.exported()["modules"]},
                         {"1": [255, 255, 255], "2": [255, 255, 204], "37": [204, 255, 255],
                          "216": [238, 0, 0], "255": [17, 17, 17]})
        palette = chunk("RGBA", b"".join(bytes([n, 0, 0, 255]) for n in range(256)))
        self.load(vox(*cubes, placed, palette), modules=[{"id": "lava", "walkable": False}],
                  legend={"#010000": "lava", "37": None, "#240000": "lava"})
        self.assertEqual(self.voxels(),
                         {(0, 0, 0): "1", (1, 0, 0): "lava", (3, 0, 0): "216", (4, 0, 0): "255"})

    def test_only_the_first_frame_is_read(self):
        for scene in [vox(CUBE, SLAB), vox(CUBE, graph((0, {"frames": 2})))]:
            self.assertIn("first frame", self.load(scene))
            self.assertEqual(len(self.voxels()), 1)


class BadFiles(VoxTest):
    def test_each_fault_is_named(self):
        far = (7000000, 0, 0)
        for scene, cause in [(vox(CUBE, transform(0, 1), group(1, [0])), "contains itself"),
                             (vox(CUBE, transform(0, 5)), "node 5"),
                             (vox(CUBE, shape(0, 1)), "model 1"),
                             (vox(CUBE, shape(0, 0), shape(0, 0)), "two nodes"),
                             (vox(CUBE, graph((0, {"rotation": 5}))), "rotation"),
                             (vox(CUBE, graph((0, {"at": (1 << 70, 0, 0)}))), "nearer to the origin"),
                             (vox(CUBE, graph((0, {"at": ("nan", 0, 0)}))), "translation"),
                             (vox(CUBE, transform(0, 1, far), transform(1, 2, far), shape(2, 0)), "add up"),
                             (vox(CUBE, *[transform(n, n + 1) for n in range(300)], shape(300, 0)), "deep"),
                             (vox(chunk("XYZI", numbers(0))), "no SIZE"),
                             (vox(CUBE, graph((0, {"hidden": 1}))), "no voxels"),
                             (vox(), "no voxels"),
                             (bytes(range(1, 99)), "no MagicaVoxel file")]:
            with self.subTest(cause):
                self.assert_refused(["audit", self.write("a.vox", scene)], "a.vox", cause)

    def test_truncations(self):
        content = CUBE + graph((0, {"name": "a"}))
        for length in range(4, len(content), 13):
            self.assert_refused(["audit", self.write("a.vox", vox(content)[:length])], "cut short")
            self.assert_refused(["audit", self.write("a.vox", vox(content[:length + 40][:-1]))], "a.vox")


class RealScenes(VoxTest):
    @classmethod
    def setUpClass(cls):
        if not SCENES.is_dir():
            raise unittest.SkipTest(f"{SCENES} is absent; WORLDSCAN_DATA names the folder that holds vox/")
        cls.expected = read_json(SCENES / "expected.json")

    def check(self, name, expected, side, **rules):
        self.load(SCENES / name, "--cell", side, minCavityVolume=1, minPocketTiles=1 << 40, **rules)
        report = self.run_json("scan", "w.wsdb", "--limit", 0, status=CLEAN)
        [found] = report["maps"]
        self.assertEqual([found["walkableTiles"], found["cavities"], found["cavityVolume"]],
                         [expected["standable_surfaces"], expected["sealed_cavities"],
                          expected["sealed_air_voxels"]])
        (x, y, _), (width, depth, _) = expected["bbox_min"], expected["bbox_size"]
        self.assertEqual(self.run_json("info", "w.wsdb")["maps"][0]["bounds"],
                         [x, -y - depth, x + width - 1, -y - 1])

    def test_surfaces_and_cavities_at_several_cell_sides(self):
        for (name, expected), side in itertools.product(self.expected.items(), [4, 32, 256]):
            with self.subTest(name=name, side=side):
                self.check(name, expected, side)
                if "including_hidden" in expected:
                    self.check(name, expected["including_hidden"], side, vox={"includeHidden": True})

    def test_solid_voxels(self):
        for name, expected in self.expected.items():
            self.load(SCENES / name)
            spans = self.exported()["scenes"][0]["spans"]
            self.assertEqual(sum(top - bottom for _, _, bottom, top, _ in spans), expected["solid_voxels"])
