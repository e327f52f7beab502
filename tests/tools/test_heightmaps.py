"""Heightmaps: their files, tile sets and settings."""

import itertools
import json
import os
import unittest
from pathlib import Path

from harness import CLEAN, FINDINGS, ROOT, ProgramTest, read_json
from terrains import mesa, part, pgm, png, raw, rough
from test_schemas import validator_of

SAMPLES = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "heightmap"


class HeightmapTest(ProgramTest):
    def rules(self, heightmap=None, **rules):
        if heightmap is not None:
            rules["heightmap"] = heightmap
        validator_of("rules").validate(rules)
        return "--rules", self.write("rules.json", rules)

    def load(self, *arguments):
        """Imports into a new world, and returns the warnings."""
        for path in self.folder.glob("w.wsdb*"):
            path.unlink()
        return self.run_program("import", *arguments, "--db", "w.wsdb", "--cell", 8).stderr

    def stored_map(self):
        stored, = self.run_json("info", "w.wsdb")["maps"]
        return stored

    def scene(self):
        """The world's only map: its floors, with None where there is no tile, and its modules."""
        self.run_program("export", "w.wsdb", "--out", "out.json")
        kit = json.loads(self.read("out.json"))
        scene, = kit["scenes"]
        modules = [[kit["legend"].get(symbol) for symbol in row] for row in scene["rows"]]
        floors = [[floor if module else None for floor, module in zip(*pair)]
                  for pair in zip(scene["floors"], modules)]
        return floors, modules

    def floors(self):
        return self.scene()[0]


class Files(HeightmapTest):
    def test_every_encoding_gives_the_same_floors(self):
        rows = rough(11, 11)
        plain = "P2 11 11 65535\n" + "\n".join(" ".join(map(str, row)) for row in rows)
        opaque = [[number for sample in row for number in (sample, 65535)] for row in rows]
        for name, content in [("a.r16", raw(rows)), ("a.RAW", raw(rows)), ("a.pgm", pgm(rows)),
                              ("b.pgm", plain), ("a.png", png(rows)), ("b.png", png(opaque, channels=2)),
                              ("b.raw", png(rows))]:
            for options in [], ["--as", "heightmap"]:
                with self.subTest(name=name, options=options):
                    self.load(self.write(name, content), *options)
                    self.assertEqual(self.floors(), rows)
                    self.assertEqual(self.stored_map()["format"], "heightmap")

    def test_eight_bits_need_saying(self):
        rows = [[10, 20, 30], [40, 50, 60], [70, 80, 255]]
        grey = [[sample for sample in row for _ in "rgb"] for row in rows]
        for name, content in ("a.pgm", pgm(rows, 255)), ("a.png", png(rows, 8)), ("b.png", png(grey, 8, 3)):
            self.assert_refused(["audit", self.write(name, content)], "--as heightmap")
            for options in ("--as", "heightmap"), self.rules({"bits": 8}):
                self.load(name, *options)
                self.assertEqual(self.floors(), rows)
        self.load(self.write("a.r8", raw(rows, "<B")))
        self.assertEqual(self.floors(), rows)

    def test_a_legend_or_pure_black_and_white_keeps_an_image_flat(self):
        self.load(self.write("mask.pgm", pgm([[0, 65535]])))
        self.assertEqual(self.stored_map()["format"], "pgm")
        self.load(self.write("ids.pgm", pgm([[300, 300]])), *self.rules(legend={"300": "floor"}))
        self.assertEqual(self.stored_map()["format"], "pgm")

    def test_raw_samples_that_look_like_text(self):
        for text in " " * 4, "1,2,", '{"a"', "P5 1":
            rows = [[ord(letter) for letter in text[at:at + 2]] for at in (0, 2)]
            self.load(self.write("a.r16", raw(rows)))
            self.assertEqual(self.floors(), rows)

    def test_a_transparent_pixel_is_a_hole(self):
        self.load(self.write("a.png", png([[5, 9, 6, 0, 7, 9]], channels=2)))
        self.assertEqual(self.floors(), [[5, None, 7]])

    def test_size_and_byte_order(self):
        rows = rough(12, 5, step=4)
        self.write("a.raw", raw(rows, ">H"))
        self.assertIn('"byteOrder": "big"', self.load("a.raw", *self.rules({"size": [12, 5]})))
        self.assertNotIn("byteOrder", self.load("a.raw", *self.rules({"size": [12, 5], "byteOrder": "big"})))
        self.assertEqual(self.floors(), rows)

    def test_bad_files_are_refused_with_the_remedy(self):
        for name, content, settings, *words in [
                ("a.raw", bytes(24), {}, '"size": [WIDTH, HEIGHT]', "is 12"),
                ("a.raw", bytes(25), {}, '"bits": 8', "5 x 5"),
                ("a.raw", bytes(27), {}, "odd number"),
                ("a.raw", b"", {}, "empty"),
                ("a.raw", bytes(32), {"size": [2147483647, 2147483647]}, "heightmap.size"),
                ("a.raw", bytes(32), {"maxSlope": 30}, "heightScale"),
                ("a.raw", bytes(32), {"modules": "lost.png"}, "lost.png", "heightmap.modules"),
                ("a.pgm", pgm(rough(4, 4))[:-1], {}, "truncated"),
                ("a.pgm", pgm([[1001, 5]], 1000), {}, "above the image's largest"),
                ("a.png", png(rough(40, 40))[:-40], {}, "truncated"),
                ("a.png", png([[1, 2, 3]], 8, 3), {"bits": 8}, "coloured")]:
            with self.subTest(words=words):
                self.assert_refused(["audit", self.write(name, content), *self.rules(settings)], name, *words)

    def test_bad_settings_are_refused(self):
        self.write("a.raw", bytes(32))
        for key, value in [("tileSize", 0), ("heightScale", -1), ("maxSlope", 90), ("bits", 32),
                           ("size", [4]), ("origin", [1, 2]), ("engine", "quake"), ("waterLevel", "low"),
                           ("tileSize", 1e300)]:
            rules = self.write("rules.json", {"heightmap": {key: value}})
            self.assert_refused(["audit", "a.raw", "--rules", rules], f"heightmap.{key}")

    def test_init_writes_rules_that_read_them(self):
        ramp = [[x + y for x in range(90)] for y in range(90)]
        for name, content in ("a.png", png(rough(9, 9))), ("a.r16", raw(mesa(9, 9))), ("b.png", png(ramp, 8)):
            result = self.run_program("init", self.write(name, content), "--out", "rules.json", "--force")
            self.assertIn("heightScale", result.stdout + result.stderr)
            self.load(name, "--rules", "rules.json")
            self.assertEqual(self.stored_map()["format"], "heightmap")


class TileSets(HeightmapTest):
    def cut(self, rows, side, overlap, name="t/land_x{}_y{}.r16", flip_y=False, flip_tiles=False):
        stride, encode = side - overlap, png if name.endswith("png") else raw
        across, down = (-(-(length - overlap) // stride) for length in (len(rows[0]), len(rows)))
        return [self.write(name.format(x, down - 1 - y if flip_tiles else y),
                           encode(part(rows, x * stride, y * stride, side, side)[::-1 if flip_y else 1]))
                for x in range(across) for y in range(down)]

    def test_tiles_join_however_they_were_exported(self):
        for overlap, flip_y, flip_tiles in itertools.product((0, 1), (False, True), (False, True)):
            with self.subTest(overlap=overlap, flip_y=flip_y, flip_tiles=flip_tiles):
                rows = rough(3 * (6 - overlap) + overlap, 2 * (6 - overlap) + overlap)
                self.cut(rows, 6, overlap, flip_y=flip_y, flip_tiles=flip_tiles)
                warnings = self.load("t", *self.rules({"flipY": flip_y, "flipTiles": flip_tiles}))
                self.assertEqual(self.floors(), rows[::-1] if flip_y else rows)
                self.assertIn(f'"sharedEdges": {json.dumps(bool(overlap))}', warnings)
                self.assertNotIn("reverse order", warnings)
                self.assertEqual("reverse order" in self.load("t"), flip_y != flip_tiles)

    def test_named_in_any_order_or_as_a_folder_they_are_one_source(self):
        rows = rough(45, 9)
        tiles = self.cut(rows, 5, 1, "t/land_{}_{}.png")
        self.load(*tiles[::-1])
        self.assertEqual((self.stored_map()["id"], self.floors()), ("land", rows))
        again = self.run_json("import", "t", "--db", "w.wsdb")
        self.assertEqual((again["mapsImported"], again["work"]["cellsWritten"]), (1, 0))

    def test_the_last_tiles_may_be_smaller(self):
        rows = rough(11, 7)
        self.cut(rows, 5, 1, "t/land_x{}_y{}.png")
        self.load("t")
        self.assertEqual(self.floors(), rows)

    def test_a_missing_tile_is_absent_but_for_shared_edges(self):
        rows = rough(9, 9)
        first, *others = self.cut(rows, 5, 1)
        self.assertIn("lacks 1 of 2 x 2 tiles, such as x 0, y 0", self.load(*others))
        self.assertEqual(self.floors(), [[None if x < 4 and y < 4 else rows[y][x] for x in range(9)]
                                         for y in range(9)])
        self.run_program("import", first, *others, "--db", "w.wsdb")
        self.assertEqual(self.floors(), rows)

    def test_tiles_keep_their_place_when_the_first_are_left_out(self):
        self.load(*self.cut(rough(13, 5), 5, 1)[1:])
        self.assertEqual(self.stored_map()["bounds"], [4, 0, 12, 4])

    def test_edges_that_differ_get_a_warning(self):
        self.cut(rough(10, 5), 5, 0)
        self.assertIn("differs from its neighbour's", self.load("t", *self.rules({"sharedEdges": True})))

    def test_two_sets_are_two_maps(self):
        for name in "t/a_x{}_y{}.r16", "t/a_b_x{}_y{}.r16":
            self.cut(rough(9, 9), 5, 1, name)
        self.load("t")
        self.assertEqual(sorted(each["id"] for each in self.run_json("info", "w.wsdb")["maps"]), ["a", "a_b"])

    def test_sets_that_cannot_be_joined(self):
        first = self.write("a_x0_y0.r16", raw(rough(4, 4)))
        for name, side, words in [("a_x1_y0.r16", 5, "at one size"), ("a_0_0.r16", 4, "name it once"),
                                  ("a_x99999_y99999.r16", 4, "100000 x 100000")]:
            self.assert_refused(["audit", first, self.write(name, raw(rough(side, side)))], words)


class Settings(HeightmapTest):
    def test_the_slope_gives_the_step(self):
        self.write("a.png", png(mesa()))
        for settings, step, drop in [
                ({"tileSize": 10, "heightScale": 2000}, 327, 327),
                ({"engine": "unreal"}, 128, 128),
                ({"engine": "unreal", "zScale": 200, "maxSlope": 30, "maxDrop": 2}, 36, 128)]:
            self.assertEqual(self.load("a.png", *self.rules(settings)), "")
            agent = self.stored_map()["rules"]["agent"]
            self.assertEqual((agent["stepUp"], agent["maxDrop"]), (step, drop))

    def test_without_a_scale_the_step_is_guessed_and_said(self):
        self.write("a.png", png(rough(30, 30)))
        self.assertIn("stepUp is taken as 200", self.load("a.png"))
        self.assertEqual(self.run_json("scan", "w.wsdb")["maps"][0]["regions"], 1)
        self.assertEqual(self.load("a.png", *self.rules(agent={"stepUp": 0})), "")

    def test_places_are_in_the_engines_units_and_axes(self):
        self.write("a.png", png(mesa(top=49152)))
        for settings, source in [
                ({}, [2, 1, 49152]),
                ({"flipY": True}, [2, 5, 49152]),
                ({"tileSize": 2, "heightScale": 100, "heightOffset": -5}, [4, 2, 70]),
                ({"engine": "unreal", "origin": [-400, -300, 100]}, [-200, -200, 12900]),
                ({"engine": "unity"}, [250, 450, 125]),
                ({"engine": "godot", "heightScale": 40, "origin": [-4, 0, -3]}, [-2, 30, -2]),
                ({"engine": "blender", "heightScale": 40, "tileSize": 0.1}, [0.2, -0.1, 30])]:
            rules = self.rules(settings, agent={"stepUp": 1}, camera={"rule": "off"})
            pocket, = self.run_json("audit", "a.png", *rules, status=FINDINGS)["findings"]
            self.assertEqual((pocket["at"], pocket["source"]), ([2, 1, 49152], source))

    def test_water_covers_what_lies_below_its_level(self):
        self.write("a.png", png([[32767, 32768, 32895, 32896]]))
        for settings, wet in [({"waterLevel": 32768}, 1), ({"engine": "unreal", "waterLevel": 1}, 3),
                              ({"engine": "unreal", "waterLevel": 1, "origin": [0, 0, 100]}, 1)]:
            self.load("a.png", *self.rules(settings))
            self.assertEqual(self.scene()[1], [["water"] * wet + ["ground"] * (4 - wet)])

    def test_an_image_of_modules_is_stretched_over_the_map_and_is_no_map(self):
        self.write("t/a.png", png([[5, 5, 5, 5], [5, 5, 5, 5], [5, 5, 5, 5], [1, 5, 5, 1]]))
        self.write("t/cover.png", png([[0, 7], [7, 9]], 8))
        rules = self.rules({"modules": "t/cover.png", "waterLevel": 2},
                           modules=[{"id": "rock", "walkable": False}],
                           legend={"0": "ground", "7": "rock", "9": None})
        for sources in ["t"], ["t/a.png"], ["t/cover.png", "t/a.png", "--as", "heightmap"]:
            self.load(*sources, *rules)
            self.assertEqual(self.scene()[1], [["ground", "ground", "rock", "rock"]] * 2 +
                             [["rock", "rock", None, None], ["water", "rock", None, None]])

    def test_an_image_of_modules_may_have_the_name_of_its_heightmap(self):
        self.write("t/heights/a.png", png([[5, 5]]))
        self.write("t/masks/a.png", png([[0, 7]], 8))
        rules = {"heightmap": {"modules": "masks/a.png"}, "legend": {"0": "ground", "7": None}}
        self.load("t", "--rules", self.write("t/rules.json", rules))
        self.assertEqual(self.scene()[1][0][0], "ground")

    def test_a_changed_setting_needs_an_import(self):
        self.load(self.write("a.png", png(mesa())), *self.rules({"waterLevel": 1}))
        self.assert_refused(["scan", "w.wsdb", *self.rules({"waterLevel": 2})], "import")


@unittest.skipUnless(SAMPLES.is_dir(), f"there are no heightmaps in {SAMPLES}")
class RealTerrain(HeightmapTest):
    def test_sizes_corners_and_regions(self):
        for pattern, wanted in read_json(SAMPLES / "expected.json").items():
            right, bottom = wanted["width"] - 1, wanted["height"] - 1
            world = Path(pattern).stem + ".wsdb"
            self.run_program("import", *SAMPLES.glob(pattern), "--as", "heightmap", "--db", world)
            for row in wanted["connectivity"]:
                rules = self.rules(agent={"stepUp": row["step"]}, camera={"rule": "off"},
                                   minPocketTiles=1 << 30)
                figures, = self.run_json("scan", world, *rules, status=CLEAN)["maps"]
                self.assertEqual([figures[key] for key in ("walkableTiles", "regions", "reachableTiles")],
                                 [wanted["width"] * wanted["height"], row["regions"], row["largest"]])
            corners = [self.run_json("query", world, "--at", f"{x},{y}")["surfaces"][0]["floor"]
                       for y in (0, bottom) for x in (0, right)]
            self.assertEqual(corners, wanted["corners"])
            self.run_program("export", world, "--out", "out.json")
            floors = json.loads(self.read("out.json"))["scenes"][0]["floors"]
            self.assertEqual((min(map(min, floors)), max(map(max, floors))), (wanted["min"], wanted["max"]))

    def test_the_first_report_is_short_and_no_byte_order_is_doubted(self):
        result = self.run_program("audit", SAMPLES / "Heights.raw", "--format", "json", status=FINDINGS)
        self.assertLess(sum(json.loads(result.stdout)["findingCounts"].values()), 100)
        self.assertNotIn("byteOrder", result.stderr)
        self.assertIn('"little"', self.load(SAMPLES / "Heights.raw", *self.rules({"byteOrder": "big"})))
