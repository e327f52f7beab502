"""Advice in each format, and how text joins and chooses findings."""

import re

from harness import CASES, FINDINGS, ProgramTest, kit_of, parse_csv, pocket_scene

KEYS = CASES / "keys.json"


def link(name, from_x, to_map, to_x=0):
    return {"id": name, "from": {"map": "town", "at": [from_x, 0]}, "to": {"map": to_map, "at": [to_x, 0]}}


class Advice(ProgramTest):
    def test_json_and_csv_say_what_a_pocket_holds_and_where_a_trap_begins(self):
        findings = {(each["kind"], *each["at"][:2]): each for each in self.audit_into_world(KEYS)["findings"]}
        self.assertIs(findings["link", 5, 1]["inReach"], True)
        self.assertEqual(findings["unreachable", 8, 1]["advice"],
                         {"heldCount": 1, "held": [{"kind": "item", "name": "blue key"}],
                          "missingKey": "blue"})
        trap = findings["trap", 1, 3]["advice"]
        self.assertEqual((trap["entry"], trap["whole"]["bounds"], trap["whole"]["tiles"]),
                         ([2, 2, 0], [1, 2, 3, 3], 4))
        rows = parse_csv(self.run_program("query", "w.wsdb", "--format", "csv").stdout)
        columns = ("inReach", "held", "missingKey", "entryY", "wholeX1", "wholeTiles", "stale")
        self.assertEqual([[rows[index][key] for key in columns] for index in (0, 2, 4)],
                         [["true", "", "", "", "", "", "false"], ["", "", "", "2", "3", "4", "false"],
                          ["", "item blue key", "blue", "", "", "", "false"]])

    def test_the_way_into_a_pocket(self):
        source = self.write("k.json", kit_of({"id": "a", "entrance": [0, 0], "rows": ["..##."]}))
        [finding] = self.audit_into_world(source)["findings"]
        self.assertEqual((finding["advice"]["tilesToOpen"], finding["advice"]["openAt"]), (2, [2, 0, 0]))
        [row] = parse_csv(self.run_program("query", "w.wsdb", "--format", "csv").stdout)
        self.assertEqual((row["tilesToOpen"], row["openX"]), ("2", "2"))

    def test_explain_advises_on_every_finding_of_a_huge_map(self):
        self.run_program("generate", "--kind", "terrain", "--size", 2100, "--db", "w.wsdb")
        self.run_program("scan", "w.wsdb", "--limit", 1, status=FINDINGS)
        line = ["query", "w.wsdb", "--kind", "unreachable", "--limit", 60]
        advised = [sum("advice" in finding for finding in self.run_json(*line, *options)["findings"])
                   for options in ([], ["--explain"])]
        self.assertLess(advised[0], 60)
        self.assertEqual(advised[1], 60)


class Text(ProgramTest):
    def audit(self, source, *options):
        return self.run_program("audit", source, *options, status=FINDINGS).stdout

    def test_the_regions_of_a_trap_are_one_entry(self):
        text = self.audit(KEYS, "--limit", 4)
        self.assertEqual(re.findall(r"^  (\w+) at ", text, re.MULTILINE),
                         ["link", "marker", "trap", "unreachable"])
        self.assertIn("box 1,2,3,3, 2 regions", text)
        self.assertIn("onto 4 tiles but never back", text)
        self.assertIn("... and 1 more", text)

    def test_every_finding_names_its_file_as_it_was_typed(self):
        text = self.audit(self.write("game/keys.json", KEYS.read_bytes()))
        self.assertEqual(re.findall(r"^  \w+ at .*  (\S+)$", text, re.MULTILINE),
                         ["game/keys.json:83", "game/keys.json:61"] + ["game/keys.json"] * 3)

    def busy_game(self, *markers):
        scenes = [pocket_scene("town", 40), {"id": "island", "rows": ["." * 900]}]
        links = [link(f"ferry {number}", number % 2, "atlantis") for number in range(6)]
        npcs = [{"id": "hermit", "kind": "npc", "map": "town", "at": [41, 0]},
                {"id": "castaway", "kind": "npc", "map": "island", "at": [0, 0]}]
        return self.write("k.json", kit_of(*scenes, links=[*links, link("door", 1, "town", 2)],
                                           markers=[*npcs, *markers]))

    def test_a_digest_has_a_few_of_each_kind_before_the_table(self):
        text = self.audit(self.busy_game())
        self.assertEqual(text.count("which the world lacks"), 1)
        self.assertRegex(text, r'(      also "ferry \d" at \d,0  k.json:1.*\n){3}')
        self.assertEqual(text.count("  unreachable at"), 3)
        self.assertNotIn("castaway", text)
        parts = ["Broken links: 7", ", and 2 more", '"door" lands on a blocked tile', "unreachable at 41,0",
                 "no player can enter: 1, with 900 walkable tiles and 1 marker\n  island\n", "marker at 41,0",
                 "  Map  "]
        places = [text.index(part) for part in parts]
        self.assertEqual(places, sorted(places))

    def test_a_digest_keeps_room_for_each_way_in_which_links_break(self):
        links = [link(f"ferry {number}", 0, f"isle {number}") for number in range(9)]
        kit = kit_of(pocket_scene("town"), links=[*links, link("door", 2, "town")])
        text = self.audit(self.write("k.json", kit))
        self.assertIn("Broken links: 10 (9 with a missing map, 1 starting in a wall)", text)
        self.assertEqual(re.findall(r'The link "(\w+)', text), ["ferry"] * 4 + ["door"])

    def test_a_key_on_a_lost_map_is_not_left_out(self):
        key = {"id": "brass key", "kind": "item", "map": "island", "at": [5, 0], "grants": "brass"}
        self.assertIn('"brass key", which grants', self.audit(self.busy_game(key)))

    def test_it_hints_at_links_when_almost_nothing_is_reachable(self):
        text = self.audit(self.busy_game())
        self.assertIn("links are probably missing", text)
        self.assertIn("from_map,from_x,from_y,to_map,to_x,to_y", text)
        self.assertNotIn("links are probably missing", self.audit(KEYS))
