"""Tiled maps from end to end: small ones, and the editor's own samples, which are not in the repository."""

import json
import os
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

from harness import CLEAN, FINDINGS, HANG_SECONDS, ROOT, ProgramTest, read_json, without

SAMPLES = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "tiled"
WARPS = {"type": "warp", "map": "to", "x": "x", "y": "y"}


def room(collision, objects=""):
    """A map of one row. Its objects are on line 6."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="{len(collision)}" height="1" tilewidth="16" tileheight="8">
 <tileset firstgid="1" name="café" tilecount="2"/>
 <layer name="Ground"><data encoding="csv">{",".join("2" * len(collision))}</data></layer>
 <layer name="Collision" visible="0"><data encoding="csv">{",".join(collision)}</data></layer>
 <objectgroup>{objects}</objectgroup>
</map>
"""


def warp(name, x, to, to_x):
    values = {"to": to, "x": to_x, "y": 0}
    properties = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    return f'<object name="{name}" type="warp" x="{x * 16}"><properties>{properties}</properties></object>'


class SmallMaps(ProgramTest):
    def write_rules(self, **rules):
        return self.write("rules.json", {"minReusePermille": 0, **rules})

    def test_a_broken_warp_names_its_object_and_its_pixels(self):
        self.write("game/a.tmx", room("000", '<object name="player"/>' + warp("stairs", 2, "b", 0)))
        self.write("game/b.tmx", room("10"))
        rules = self.write_rules(tiled={"warps": WARPS})
        link = self.run_json("audit", "game", "--rules", rules, status=FINDINGS)["findings"][0]
        self.assertEqual([link[key] for key in ("reason", "name", "file", "line", "source")],
                         ["blockedLanding", "stairs", "game/a.tmx", 6, [40, 4, 0]])

    def test_a_rule_needs_a_match_in_only_one_source(self):
        self.write("a.tmx", room("00"))
        self.write("b.tmx", room("00", warp("loop", 0, "b", 1)))
        self.write("rules.json", '{"tiled": {"warps": {"map": "to", "x": "x", "y": "y",\n"type": "warp"}}}')
        self.run_program("import", "a.tmx", "b.tmx", "--rules", "rules.json", "--db", "w.wsdb")
        self.assert_refused(["audit", "a.tmx", "--rules", "rules.json"], "rules.json:2:", '"warp"', "a.tmx")

    def test_traits_of_a_tile_need_no_new_import_but_reader_settings_do(self):
        self.audit_into_world(self.write("a.tmx", room("0001")), "--rules", self.write_rules(), status=CLEAN)
        rules = self.write_rules(modules=[{"id": "café:1", "walkable": False}])
        [found] = self.run_json("scan", "w.wsdb", "--rules", rules)["maps"]
        self.assertEqual(found["walkableTiles"], 0)
        rules = self.write_rules(tiled={"collision": {"layer": "Ground"}})
        self.assert_refused(["scan", "w.wsdb", "--rules", rules], "import")

    def test_the_encoding_of_the_text_does_not_matter(self):
        text = room("0010")
        for content in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode("utf-16"),
                        text.replace("UTF-8", "ISO-8859-1").encode("latin-1")):
            [found] = self.run_json("audit", self.write("a.tmx", content), status=FINDINGS)["maps"]
            self.assertEqual((found["modulesUsed"], found["walkableTiles"]), (["café:1"], 3))

    def import_with_tileset(self, tileset):
        """The warnings about a map that draws the gids 7, 8 and 9."""
        self.write("a.tmx", room("0789").replace('tilecount="2"/>',
                                                 f'tilewidth="8" tileheight="8" {tileset}'))
        rules = self.write_rules(tiled={"collision": {"layer": "Collision"}})
        return self.run_program("audit", "a.tmx", "--rules", rules).stderr

    def test_a_gid_past_its_tileset_gets_one_warning(self):
        for tileset in 'tilecount="7"/>', '><image width="56" height="8"/></tileset>':
            warnings = self.import_with_tileset(tileset)
            self.assertIn('a.tmx:5: the layer "Collision" draws the gid 8, past the 7 tiles', warnings)
            self.assertEqual(warnings.count("gid"), 1)

    def test_a_gid_that_may_have_a_tile_gets_no_warning(self):
        for tileset in ('/>', 'tilecount="9"/>', 'tilecount="2"><image width="24" height="24"/></tileset>',
                        'tilecount="2"/><tileset firstgid="20" name="next"/>',
                        'tilecount="2"><image/><tile id="4"/></tileset>',
                        'tilecount="4"><tile id="1"/><tile id="6"/><tile id="7"/><tile id="8"/></tileset>'):
            self.assertNotIn("gid", self.import_with_tileset(tileset))

    def test_the_examples_in_the_docs_fit_the_schema(self):
        validator = Draft202012Validator(read_json(ROOT / "schemas" / "rules.schema.json"))
        for page in "tiled.md", "ldtk.md":
            text = (ROOT / "docs" / page).read_text(encoding="utf-8")
            validator.validate(json.loads(text.split("```json")[1].split("```")[0]))
        self.assertFalse(validator.is_valid({"tiled": {"warps": {"type": "warp"}}}))

    def test_an_entrance_in_the_rules_replaces_a_guessed_one(self):
        self.write("a.tmx", room("0100", '<object name="player"/>'))
        self.assertEqual(self.audit_into_world("a.tmx")["maps"][0]["reachableTiles"], 1)
        rules = self.write_rules(markers=[{"kind": "entrance", "at": [3, 0]}])
        [found] = self.run_json("scan", "w.wsdb", "--rules", rules, status=FINDINGS)["maps"]
        self.assertEqual(found["reachableTiles"], 2)

    def test_an_export_keeps_the_tiles_and_their_collision(self):
        self.audit_into_world(self.write("a.tmx", room("0100")))
        self.run_program("export", "w.wsdb", "--out", "kit.json")
        [found] = self.run_json("audit", "kit.json", status=FINDINGS)["maps"]
        self.assertEqual((found["modulesUsed"], found["walkableTiles"]), (["café:1", "café:1~1"], 3))

    def test_every_tile_may_be_another_module(self):
        side = 256
        layer = {"type": "tilelayer", "data": list(range(1, side * side + 1))}
        self.write("a.tmj", {"width": side, "height": side, "tilewidth": 8, "tileheight": 8,
                             "layers": [layer], "tilesets": [{"firstgid": 1, "name": "t"}]})
        rules = self.write_rules(tiled={"collision": False})
        [found] = self.run_json("audit", "a.tmj", "--rules", rules)["maps"]
        self.assertEqual((found["distinctModules"], found["walkableTiles"]), (side * side, side * side))


class Samples(ProgramTest):
    @classmethod
    def setUpClass(cls):
        if not SAMPLES.is_dir():
            raise unittest.SkipTest(f"{SAMPLES} is absent; WORLDSCAN_DATA names the folder that holds tiled/")
        cls.expected = read_json(SAMPLES / "expected.json")["maps"]

    def audit(self, name, collision):
        rules = self.write("rules.json", {"tiled": {"collision": collision, "markers": []}})
        process = self.start("audit", SAMPLES / name, "--rules", rules, "--format", "json")
        out, err = process.communicate(timeout=HANG_SECONDS)
        self.assertIn(process.returncode, (CLEAN, FINDINGS), err)
        return without(json.loads(out)["maps"][0], "id")

    def audit_by_its_rule(self, name):
        """The first tileset of each sample starts at gid 1."""
        rule = self.expected[name]["rule"]
        blocking = "blocked_gids" in rule
        gids = rule["blocked_gids" if blocking else "walkable_gids"]
        ids = [gid - 1 for gid in gids if gid]
        return self.audit(name, {"layer": rule["layer"], "emptyBlocks": (0 in gids) == blocking,
                                 "blockingTiles" if blocking else "walkableTiles": ids})

    def test_finite_maps(self):
        for name, facts in self.expected.items():
            if "rule" in facts and not facts["infinite"]:
                with self.subTest(name):
                    found = self.audit_by_its_rule(name)
                    keys = "placements", "walkableTiles", "regions", "reachableTiles"
                    self.assertEqual([found[key] for key in keys],
                                     [facts["width"] * facts["height"], facts["walkable"], facts["regions"],
                                      facts["largest"]])

    def test_every_encoding_gives_the_same_map(self):
        first, *others = [name for name in self.expected if name.startswith("encodings/")]
        wanted = self.audit_by_its_rule(first)
        for name in others:
            with self.subTest(name):
                self.assertEqual(self.audit_by_its_rule(name), wanted)

    def test_the_padding_of_chunks_is_absent(self):
        name = "tests/automapping/infinite-target-map/map.tmx"
        found = self.audit(name, False)
        self.assertEqual(found["placements"], self.expected[name]["layers"]["set"]["nonempty"])

    def test_maps_that_are_no_square_grids_are_refused(self):
        for name, facts in self.expected.items():
            if facts["orientation"] in ("hexagonal", "staggered"):
                self.assert_refused(["audit", SAMPLES / name], name, facts["orientation"])

    def test_a_world_of_objects_and_templates(self):
        sizes = (79, 45), (80, 31), (38, 26)
        found = self.audit("examples/sticker-knight/sticker-knight.world", False)
        self.assertEqual((found["placements"], found["regions"]), (sum(w * h for w, h in sizes), len(sizes)))
