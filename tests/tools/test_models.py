"""export as OBJ and GLB: against a naive mesh of single voxels, against the sources, and in assimp."""

import itertools
import os
import random
import resource
import signal
import struct
import subprocess
import unittest
from collections import Counter
from pathlib import Path

import meshes
import terrains
import vox_files
from harness import (BAD_INPUT, CELLAR, CLEAN, FINDINGS, INCOMPLETE, ROOT, ProgramTest, kit_of,
                     parse_lines, pocket_scene, room)
from model_files import area_of, bounds_of, read_model, read_obj, split_glb, volume_of

SCENES = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "vox"
STEPS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
UP = (0, 0, 1)
MODULES = [{"id": "floor", "walkable": True}, {"id": "moss", "walkable": True},
           {"id": "rock", "walkable": False}]
DEPTH = 7  # of the random worlds, whose heights -1 and DEPTH stand for all below and all above


def beside(voxel, step):
    return voxel[0] + step[0], voxel[1] + step[1], voxel[2] + step[2]


def unit_faces(faces):
    """How often each (voxel, direction, material) occurs in a mesh whose units are tiles."""
    found = Counter()
    for material, corners, normal in faces:
        step = tuple(int(value) for value in normal)
        ranges = [range(int(low), int(high)) if along == 0 else [int(low) - (along > 0)]
                  for low, high, along in zip(corners.min(0), corners.max(0), step)]
        found.update((voxel, step, material) for voxel in itertools.product(*ranges))
    return found


class VoxelWorld:
    """Random storeys around the corner where four blocks meet."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.x, self.y = (chance.choice([0, 256, -512]) - chance.randint(1, 7) for _ in "xy")
        self.width, self.height = chance.randint(6, 13), chance.randint(6, 13)
        self.tiles = list(itertools.product(range(self.x, self.x + self.width),
                                            range(self.y, self.y + self.height)))
        self.voxels = {(x, y, z): "floor" for x, y in self.tiles for z in range(DEPTH)}
        for _ in range(chance.randint(10, 50)):
            (x, y), z = chance.choice(self.tiles), chance.randrange(DEPTH)
            module = chance.choice([None, None, "moss", "rock"])
            sides = [range(at, at + chance.choice([1, 1, 2, 4])) for at in (x, y, z)]
            for voxel in itertools.product(*sides):
                if voxel in self.voxels and module:
                    self.voxels[voxel] = module
                elif voxel in self.voxels:
                    del self.voxels[voxel]
        for x, y in chance.sample(self.tiles[1:], 2):
            for z in range(DEPTH):
                self.voxels.pop((x, y, z), None)
        for z in range(DEPTH):  # so that the map's heights, and its bounds, are known
            self.voxels[self.x, self.y, z] = "floor"
        for (x, y), (end, inner) in itertools.product(self.tiles[1:], [(-1, 0), (DEPTH, DEPTH - 1)]):
            if (x, y, inner) in self.voxels and chance.random() < 0.2:
                self.voxels[x, y, end] = self.voxels[x, y, inner]

    def kit(self):
        spans = []
        for x, y in self.tiles:
            for module, run in itertools.groupby(range(-1, DEPTH + 1), lambda z: self.voxels.get((x, y, z))):
                heights = list(run)
                if module:
                    spans.append([x, y, None if heights[0] < 0 else heights[0],
                                  None if heights[-1] == DEPTH else heights[-1] + 1, module])
        scene = {"id": "w", "origin": [self.x, self.y], "rows": [" " * self.width] * self.height,
                 "spans": spans}
        return {"modules": MODULES, "legend": {".": "floor"}, "scenes": [scene], "maxOcclusionCap": 1,
                "agent": {"stepUp": 1, "maxDrop": 3}, "camera": {"rule": "sightline"}, "minCavityVolume": 2}

    def cavities(self):
        air = {(x, y, z) for x, y in self.tiles for z in range(DEPTH)} - set(self.voxels)
        while air:
            body, sealed = [air.pop()], True
            for voxel in body:
                for near in (beside(voxel, step) for step in STEPS):
                    if near in air:
                        air.remove(near)
                        body.append(near)
                    sealed &= near in self.voxels or near in body
            if sealed:
                yield body

    def filled(self):
        voxels = dict(self.voxels)
        for voxel in sorted(itertools.chain(*self.cavities())):
            voxels[voxel] = voxels[beside(voxel, (0, 0, -1))]
        return voxels


def naive_faces(voxels, verdicts):
    return Counter((voxel, step, module + (verdicts.get(beside(voxel, UP), "") if step == UP else ""))
                   for voxel, module in voxels.items() for step in STEPS
                   if 0 <= voxel[2] < DEPTH and beside(voxel, step) not in voxels)


class ModelTest(ProgramTest):
    def export(self, name, *options):
        self.note = self.run_json("export", "w.wsdb", "--out", name, *options)
        faces = read_model(self.folder / name)
        self.assertEqual((self.note["triangles"], self.note["fileBytes"]),
                         (2 * len(faces), len(self.read(name))))
        return faces

    def scan(self, source, *options, **rules):
        (self.folder / "w.wsdb").unlink(missing_ok=True)
        rules_options = ["--rules", self.write("rules.json", rules)] if rules else []
        process = self.start("audit", source, "--db", "w.wsdb", *rules_options, *options)
        errors = process.communicate()[1]
        self.assertIn(process.returncode, (CLEAN, FINDINGS), errors)

    def through_assimp(self, name):
        """The triangles that assimp makes of a file, with the transforms of its nodes applied."""
        subprocess.run(["assimp", "export", name, "assimp.obj", "-tri", "-ptv"], cwd=self.folder, check=True,
                       capture_output=True)
        return read_obj(self.folder / "assimp.obj")


class AgainstVoxels(ModelTest):
    def verdicts(self):
        lines = self.run_program("query", "w.wsdb", "--tiles", "--limit", 0, "--format", "jsonl").stdout
        return {tuple(tile["at"]): ".unreachable" * (not tile["reachable"]) + ".trapped" * tile["trapped"] +
                ".occluded" * (tile["occlusionDepth"] > 1) for tile in parse_lines(lines)[:-1]}

    def check_world(self, world, seen):
        self.scan(self.write("k.json", world.kit()), "--cell", 4)
        verdicts, cavities = self.verdicts(), list(world.cavities())
        whole = naive_faces(world.voxels, verdicts)
        for name in ("m.obj", "m.glb"):
            self.assertEqual(unit_faces(self.export(name, "--up", "z")), whole)
            self.assertEqual(self.note["unitFaces"], len(whole))
        self.assertEqual(unit_faces(self.export("m.obj", "--plain")), naive_faces(world.voxels, {}))
        self.assertEqual(unit_faces(self.export("m.obj", "--fill-cavities")),
                         naive_faces(world.filled(), verdicts))

        x1, y1 = world.x + world.width // 2, world.y + world.height // 2
        cut = {voxel: module for voxel, module in world.filled().items() if voxel[0] <= x1 and voxel[1] <= y1}
        faces = self.export("m.obj", "--fill-cavities", f"--box={world.x},{world.y},{x1},{y1}")
        self.assertEqual(unit_faces(faces), naive_faces(cut, verdicts))

        casts = {voxel: "finding.cavity" for body in cavities if len(body) >= 2 for voxel in body}
        problems = Counter(face for face in whole if "." in face[2]) + naive_faces(casts, {})
        if problems:
            self.assertEqual(unit_faces(self.export("m.obj", "--only-findings")), problems)
        seen.update(word for face in problems for word in face[2].split(".")[1:])
        seen.update("across blocks" for body in cavities if len({(x >> 8, y >> 8) for x, y, _ in body}) > 1)

    def test_every_face_of_random_worlds(self):
        seen = set()
        for seed in range(int(os.environ.get("WORLDSCAN_TEST_SEEDS", 30))):
            with self.subTest(seed=seed):
                self.check_world(VoxelWorld(seed), seen)
        self.assertEqual(seen, {"unreachable", "trapped", "occluded", "cavity", "across blocks"})

    def test_assimp_finds_the_same_area_and_materials(self):
        for seed, name in itertools.product(range(3), ("m.obj", "m.glb")):
            world = VoxelWorld(seed)
            self.scan(self.write("k.json", world.kit()))
            faces, loaded = self.export(name), self.through_assimp(name)
            self.assertEqual((len(loaded), area_of(loaded)),
                             (self.note["triangles"], len(naive_faces(world.voxels, {}))))
            self.assertEqual({face[0] for face in loaded}, {face[0] for face in faces})
            self.assertEqual(bounds_of(loaded), bounds_of(faces))

    def test_the_cell_size_changes_no_byte(self):
        self.write("k.json", VoxelWorld(1).kit())
        files = set()
        for side in (4, 32, 256):
            self.scan("k.json", "--cell", side)
            self.export("m.obj", "--fill-cavities")
            self.export("m.glb")
            files.add((self.read("m.obj"), self.read("m.mtl"), self.read("m.glb")))
        self.assertEqual(len(files), 1)

    def test_a_tunnel_is_filled_only_if_its_far_end_is_shut(self):
        for last, inner_faces in ((598, 0), (599, 9 * 4)):
            spans = [[x, y, *span, "floor"] for x in range(600) for y in range(3)
                     for span in ([(0, 1), (2, 3)] if y == 1 and 1 <= x <= last else [(0, 3)])]
            self.scan(self.write("k.json", kit_of({"id": "a", "rows": [" " * 600] * 3, "spans": spans})))
            self.export("m.obj", "--fill-cavities", "--box", "0,0,9,2")
            self.assertEqual(self.note["unitFaces"], 4 * 30 + 2 * 9 + inner_faces)


class Shapes(ModelTest):
    def test_a_flat_map_is_a_sheet_with_its_obstacles_raised(self):
        rows = ["." * 9] * 4 + ["...##...."] + ["." * 9] * 4
        self.scan(self.write("k.json", kit_of({"id": "a", "rows": rows})))
        faces = self.export("m.obj")
        self.assertEqual(bounds_of(faces), [[0, 0, 0], [9, 9, 2]])
        self.assertEqual(Counter(face[0] for face in faces), {"floor": 4, "wall": 5})
        self.assertEqual(area_of(faces), 81 + 6 * 2)

    def test_a_flat_map_in_pixels_has_walls_as_high_as_tiles_are_wide(self):
        self.scan(self.write("a.tmj", {
            "type": "map", "orientation": "orthogonal", "width": 2, "height": 1,
            "tilewidth": 16, "tileheight": 16,
            "tilesets": [{"firstgid": 1, "name": "t", "tilecount": 2}],
            "layers": [{"type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [1, 2]}]}),
            modules=[{"id": "t:1", "walkable": False, "blockHeight": 3}])
        self.assertEqual(bounds_of(self.export("m.glb")), [[0, 0, 0], [32, 48, 16]])

    def test_heights_cost_nothing(self):
        spans = [[0, 0, -2**31 + 1, 2**31 - 2, "floor"]]
        self.scan(self.write("k.json", kit_of({"id": "a", "rows": [" "], "spans": spans})))
        self.assertEqual(bounds_of(self.export("m.obj")), [[0, 0, -2**31 + 1], [1, 1, 2**31 - 2]])
        self.assertEqual((self.note["triangles"], self.note["unitFaces"]), (12, 4 * (2**32 - 3) + 2))

    def test_lost_markers_and_broken_links_get_a_post(self):
        link = {"id": "door", "from": {"map": "a", "at": [1, 0]}, "to": {"map": "gone", "at": [0, 0]}}
        marker = {"id": "key", "kind": "item", "map": "a", "at": [4, 0]}
        self.scan(self.write("k.json", kit_of(room("a", "..#.."), links=[link], markers=[marker])))
        faces = self.export("m.glb", "--only-findings", "--up", "z")
        self.assertEqual({name: bounds_of([face for face in faces if face[0] == name])
                          for name, _, _ in faces},
                         {"floor.unreachable": [[3, 0, 0], [5, 1, 0]], "finding.link": [[1, 0, 0], [2, 1, 2]],
                          "finding.marker": [[4, 0, 0], [5, 1, 2]]})
        self.assertEqual({face[0] for face in self.export("m.glb", "--only-findings", "--box", "0,0,2,0")},
                         {"finding.link"})

    def test_colours(self):
        modules = [{"id": "floor", "walkable": True, "color": "#ff8000"}, {"id": "wall", "walkable": False}]
        self.scan(self.write("k.json", kit_of(pocket_scene("a"), modules=modules)))
        self.export("m.obj")
        self.export("m.glb")
        self.assertIn(b"mtllib m.mtl\n", self.read("m.obj"))
        self.assertIn(b"newmtl floor\nKd 1.0000 0.5020 0.0000\n", self.read("m.mtl"))
        colours = {material["name"]: material["pbrMetallicRoughness"]["baseColorFactor"]
                   for material in split_glb(self.folder / "m.glb")[0]["materials"]}
        self.assertEqual(colours["floor"], [1, 0.21586, 0, 1])
        self.assertEqual(len({tuple(colour) for colour in colours.values()}), 3)

    def test_names_are_made_safe_and_stay_apart(self):
        names = ["a b", "a\nb", "a_b", "a#b", "a.unreachable", "x" * 90 + "1", "x" * 90 + "2",
                 "草地", "a\u2028b"]
        self.scan(self.write("k.json", {
            "modules": [{"id": name, "walkable": True} for name in names],
            "legend": dict(zip("012345678", names)),
            "scenes": [{"id": "\nv 9 9 9\n", "rows": ["012345678"]}]}))
        for name in ("a b.obj", "m.glb"):
            found = {face[0] for face in self.export(name)}
            self.assertEqual({face[0] for face in self.through_assimp(name)}, found)
            self.assertEqual(len(found), len(names))
            self.assertLessEqual({"a_b", "草地"}, found)
            self.assertRegex("".join(found), r"^[\w~]+$")


class OverTheSource(ModelTest):
    def test_a_voxel_scene(self):
        self.scan(self.write("a.vox", vox_files.vox(vox_files.model(vox_files.block(2, 3, 4)))))
        for options, bounds in [(["m.obj"], [[0, 0, 0], [2, 3, 4]]),
                                (["m.glb", "--up", "z"], [[0, 0, 0], [2, 3, 4]]),
                                (["m.glb"], [[0, 0, -3], [2, 4, 0]]),
                                (["m.obj", "--up", "y"], [[0, 0, -3], [2, 4, 0]])]:
            faces = self.export(*options)
            self.assertEqual((bounds_of(faces), round(volume_of(faces), 6), len(faces)), (bounds, 24, 6))

    def test_a_heightmap_in_each_engine(self):
        self.write("a.pgm", terrains.pgm([[0, 0, 0], [0, 0, 32768]]))
        for engine, bounds in [("blender", [[9, 17, 30], [15, 21, 80]]),
                               ("godot", [[9, 20, 29], [15, 70, 33]]),
                               ("unity", [[9, 20, 29], [15, 70, 33]])]:
            self.scan("a.pgm", heightmap={"engine": engine, "origin": [10, 20, 30], "tileSize": 2,
                                          "heightScale": 100})
            faces = self.export("m.obj")
            with self.subTest(engine=engine):
                up = "xyz".index(self.note["up"])
                peak = [face for face in faces if face[2][up] > 0 and face[1][0][up] == bounds[1][up]]
                self.assertEqual(bounds_of(faces), bounds)
                self.assertEqual([face[1][:, 0].mean() for face in peak], [14])

    def test_a_mesh(self):
        self.write("a.obj", meshes.obj(Deck=meshes.floor(-3, 2, 9, 7, y=1),
                                       Shelf=meshes.floor(0, 3, 4, 6, y=5)))
        self.scan("a.obj", mesh={"tileSize": 0.5, "heightUnit": 0.25, "agentRadius": 0})
        for name in ("m.obj", "m.glb"):
            faces = self.export(name)
            tops = [face for face in faces if face[2][1] > 0]
            self.assertEqual((bounds_of(tops), area_of(tops)), ([[-3, 1, 2], [9, 5, 7]], 12 * 5 + 4 * 3))
            self.assertGreater(volume_of(faces), 0)
        tops = [face for face in self.export("m.glb", "--up", "z") if face[2][2] > 0]
        self.assertEqual(bounds_of(tops), [[-3, -7, 1], [9, -2, 5]])

    def test_the_ends_of_the_grid_keep_their_precision(self):
        for x, y in ((2**31 - 3, -2**31), (-2**31, 2**31 - 1)):
            self.scan(self.write("k.json", kit_of({"id": "a", "origin": [x, y], "rows": [".#."]})))
            for name in ("m.glb", "m.obj"):
                faces = self.export(name, "--up", "z", "--fill-cavities")
                self.assertEqual((bounds_of(faces), area_of(faces)), ([[x, y, 0], [x + 3, y + 1, 2]], 11))
        self.assertIn("32-bit floats", self.run_program("export", "w.wsdb", "--out", "m.obj").stderr)


class Failures(ModelTest):
    def test_refusals_leave_nothing(self):
        self.scan(self.write("k.json", kit_of(room("a", ". ."), room("b", "..."))))
        (self.folder / "taken.mtl").mkdir()
        before = self.files()
        for options, remedy in [("m.stl", ".glb, .obj or .json"), ("m.json --up y", "for meshes"),
                                ("m.glb --up x", "y or z"), ("m.glb --only-findings --plain", "only one"),
                                ("m.obj --map a --box 5,5,6,6", "within 0,0,2,0"),
                                ("m.obj --map a --box 1,0,1,0", "another --box"),
                                ("m.glb --map b --only-findings", "leave out --only-findings"),
                                ("taken.obj --map a", "taken.mtl"), ("m\x07.obj", "plainer")]:
            self.assert_refused(["export", "w.wsdb", "--out", *options.split()], remedy)
            self.assertEqual(self.files(), before)

    def test_a_source_is_never_replaced(self):
        self.scan(self.write("a.obj", meshes.obj(Deck=meshes.floor(0, 0, 9, 7))))
        self.assert_refused(["export", "w.wsdb", "--out", "a.obj"], "overwrite the source")

    def test_a_world_without_results(self):
        self.run_program("import", self.write("k.json", kit_of(pocket_scene("a"))), "--db", "w.wsdb")
        self.assertIn("run: worldscan scan", self.run_program("export", "w.wsdb", "--out", "m.glb").stderr)
        self.assertEqual(self.run_program("export", "w.wsdb", "--out", "m.glb", "--plain").stderr, "")
        self.assertEqual({face[0] for face in self.export("m.obj")}, {"floor", "wall"})
        self.assert_refused(["export", "w.wsdb", "--out", "m.glb", "--only-findings"], "scan",
                            status=INCOMPLETE)

    def test_a_full_disk_keeps_the_former_files(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.scan(self.write("k.json", kit_of(CELLAR, {"id": "big", "rows": [".#" * 40, "#." * 40] * 20})))
        for name in ("m.obj", "m.glb"):
            self.export(name, "--map", "cellar")
        before = {name: self.read(name) for name in self.files()}
        for name in ("m.obj", "m.glb"):
            result = self.run_program("export", "w.wsdb", "--map", "big", "--out", name, status=INCOMPLETE,
                                      preexec_fn=limit_files)
            self.assertIn(f"cannot write {name}", result.stderr)
        self.assertEqual({name: self.read(name) for name in self.files()}, before)

    def test_a_mesh_too_large_for_glb_is_refused_in_little_memory(self):
        self.run_program("generate", "--kind", "checkerboard", "--size", 8192, "--db", "w.wsdb")
        result = self.run_program(
            "export", "w.wsdb", "--plain", "--out", "m.glb", status=BAD_INPUT,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, [1 << 27] * 2))
        self.assertIn("too large for a GLB", result.stderr)
        self.assertEqual(self.files(), ["w.wsdb"])


@unittest.skipUnless(SCENES.is_dir(), f"{SCENES} is absent")
class CityScenes(ModelTest):
    def voxels_of(self, path):
        """Of a file with one model and no scene graph."""
        data = path.read_bytes()
        start = data.index(b"XYZI") + 12
        count, = struct.unpack_from("<I", data, start)
        return {voxel[:3] for voxel in struct.iter_unpack("4B", data[start + 4:start + 4 + 4 * count])}

    def test_their_area_is_exact_in_far_fewer_triangles(self):
        scenes = sorted(SCENES.glob("scene_*.vox"))
        self.assertTrue(scenes)
        for scene in scenes:
            with self.subTest(scene=scene.name):
                voxels = self.voxels_of(scene)
                exposed = sum(beside(voxel, step) not in voxels for voxel in voxels for step in STEPS)
                self.scan(scene)
                faces = self.export("m.glb", "--up", "z")
                self.assertEqual((area_of(faces), area_of(self.through_assimp("m.glb"))), (exposed, exposed))
                self.assertAlmostEqual(volume_of(faces), len(voxels), 3)
                self.assertEqual(bounds_of(faces), [[min(axis) for axis in zip(*voxels)],
                                                    [max(axis) + 1 for axis in zip(*voxels)]])
                self.assertLessEqual(self.note["triangles"], 0.3 * 2 * exposed)
