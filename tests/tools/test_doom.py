"""Doom WADs end to end: small ones for each mechanism, and Freedoom, from Debian's package `freedoom`."""

import json
import random
import struct
import unittest
from pathlib import Path

from harness import BAD_INPUT, CLEAN, FINDINGS, HANG_SECONDS, ProgramTest, parse_lines, without
from wads import (BLUE_CARD, BLUE_SKULL, EVERY_SKILL, IMP, LANDING, MEDIKIT, NO_SIDE, RED_CARD, START, Plan,
                  lumps_of, sector, wad, without_things)

FREEDOOM = [Path(f"/usr/share/games/doom/freedoom{n}.wad") for n in (1, 2)]
SIDES = [(1, 0), (0, 1), (-1, 0), (0, -1)]
EXIT, SHUT = (11,), sector(0, 0)


def plan(rows, *things, lines=None, **shape):
    """The player starts in s, and the east wall of x is the exit."""
    return Plan(rows.split(), [(START, "s"), *things], {"x>": EXIT, **(lines or {})}, **shape)


class DoomTest(ProgramTest):
    def audit(self, source, *options, **rules):
        rules = {"view": {"planes": 0}, **rules}  # test_doom_view.py has that budget
        process = self.start("audit", source, "--rules", self.write("rules.json", rules), "--format", "jsonl",
                             "--limit", 0, *options)
        out, self.warnings = (text.decode() for text in process.communicate(timeout=HANG_SECONDS))
        self.assertIn(process.returncode, (CLEAN, FINDINGS), self.warnings)
        records = parse_lines(out)
        self.maps = {record["id"]: record for record in records if record["type"] == "map"}
        self.findings = [record for record in records if record["type"] == "finding"]
        self.assertEqual(self.messages("link"), [])

    def play(self, level, *options, **rules):
        self.audit(self.write("a.wad", wad(MAP01=level)), *options, **rules)
        return self.maps["MAP01"]["exitReached"]

    def columns(self):
        """Of w.wsdb, by tile: "wall", or the floor, its module, the ceiling and its module."""
        kit = json.loads(self.run_program("export", "w.wsdb", "--out", "-").stdout)
        [scene] = kit["scenes"]
        left, top = scene["origin"]
        return {(x, y): module if bottom is None else
                (scene["floors"][y - top][x - left], kit["legend"].get(scene["rows"][y - top][x - left]),
                 bottom, module) for x, y, bottom, _, module in scene["spans"]}

    def messages(self, kind):
        return [finding["message"] for finding in self.findings if finding["kind"] == kind]

    def assert_exits(self, passable=(), impassable=(), **rules):
        levels = {f"M{n}": level for n, level in enumerate([*passable, *impassable])}
        self.audit(self.write("a.wad", wad(**levels)), **rules)
        self.assertEqual([self.maps[name]["exitReached"] for name in levels],
                         [True] * len(passable) + [False] * len(impassable))


class Body(DoomTest):
    def test_steps_and_drops(self):
        self.assert_exits([plan("sax", a=sector(24), x=sector(-900))], [plan("sax", a=sector(25))])

    def test_a_pocket_names_the_step_in_map_units(self):
        self.play(plan("sxxx", x=sector(25)))
        [pocket] = [finding for finding in self.findings if finding["kind"] == "unreachable"]
        self.assertEqual((pocket["at"], pocket["source"]), ([16, 2, 25], [132, -20, 25]))
        self.assertRegex(pocket["message"], "step of 25 .*limit 24")

    def test_headroom(self):
        self.assert_exits([plan("sax", a=sector(0, 56))],
                          [plan("sax", a=sector(0, 55)), plan("sax", a=sector(-10, 50)),
                           plan("sabx", a=sector(-64), b=sector(-64, 0), x=sector(-64), widths={1: 24})])

    def test_a_gap_must_be_wider_than_the_player_wherever_it_lies(self):
        def gaps(width):
            return [plan(rows, heights={0: 64 + shift, 1: width}, w=sector(100))
                    for shift in range(8) for rows in ["s#x sax s#x", "swx sax swx"]]
        self.assert_exits(gaps(35), gaps(32))

    def test_blocking_lines_and_thin_walls(self):
        self.assert_exits([plan("sax", lines={"sa": (0, 0, 2)})],
                          [plan("sax", lines={"sa": (0, 0, 1)}), plan("s#ax", widths={1: 2})])

    def test_the_body_bridges_a_crack_and_runs_over_a_gap(self):
        def chasm(width, depth=0):
            return plan("sax", a=sector(-300), x=sector(-depth), widths={1: width})
        self.assert_exits([chasm(24)], [chasm(48)], doom={"runSpeed": 0})
        self.assert_exits([chasm(128), chasm(192, 64)], [chasm(192), chasm(300, 64)])

    def test_a_pit_is_a_trap(self):
        self.assertTrue(self.play(plan("aasx", a=sector(-64))))
        self.assertEqual([(finding["kind"], finding["severity"]) for finding in self.findings],
                         [("trap", "warning")])


class Mechanisms(DoomTest):
    def test_a_door_opens_from_the_front_of_its_line(self):
        def door(face, room=256):
            return plan("sdax", lines={face: (1,)}, d=SHUT, a=sector(0, room), widths={1: 16})
        self.assert_exits([door("sd"), door("sd", 60)], [door("ad"), door("sd", 59), plan("sdx", d=SHUT)])

    def test_a_locked_door_needs_its_colour_on_the_near_side(self):
        def locked(*things):
            return plan("ksdax", *things, lines={"sd": (26,), "ad": (26,)}, d=SHUT, widths={2: 16})
        self.assert_exits([locked((BLUE_CARD, "k")), locked((BLUE_SKULL, "k"))],
                          [locked(), locked((RED_CARD, "k")), locked((BLUE_CARD, "a")),
                           locked((BLUE_CARD, "k", EVERY_SKILL | 16))])
        self.play(locked((BLUE_CARD, "a")))
        self.assertIn('"MAP01 blue key"', self.messages("unreachable")[0])
        self.assertTrue(self.play(locked((BLUE_CARD, "k", 1))))
        self.assertFalse(self.play(locked((BLUE_CARD, "k", 1)), doom={"skill": 4}))

    def test_remote_doors(self):
        def remote(lines, *things, **sectors):
            return plan("basdx", *things, lines=lines, d=sector(0, 0, tag=5), **sectors)
        high = sector(100)
        self.assert_exits([remote({"b#": (103, 5)}), remote({"ab": (2, 5)}), remote({"b#": (46, 5)}, a=high),
                           remote({"b#": (133, 5)}, (BLUE_CARD, "a"))],
                          [remote({"b#": (103, 6)}), remote({"b#": (103, 5)}, a=high),
                           remote({"ab": (2, 5)}, b=high), remote({"b#": (46, 5)}, a=SHUT),
                           remote({"b#": (133, 5)}), remote({"b#": (133, 5)}, (BLUE_CARD, "s"), a=high)])

    def test_a_switch_is_used_within_64_units_and_not_through_a_wall(self):
        def across(width, between):
            return plan("sax", lines={"x>": (), "ax": EXIT}, a=between, widths={1: width})
        self.assert_exits([across(40, sector(100))], [across(64, sector(100)), across(16, SHUT)])

    def test_walling_off_a_switch_keeps_its_door_shut(self):
        for exit_line in [{}, {"x>": (), "sd": (52,)}]:
            level = plan("basdx", lines={"b#": (103, 5), **exit_line}, a=sector(8), b=sector(16),
                         d=sector(0, 0, tag=5))
            self.assertTrue(self.play(level, "--db", "w.wsdb"))
            self.run_program("edit", "w.wsdb", "--box", "24,0,24,15", "--module", "wall")
            self.assertFalse(self.run_json("scan", "w.wsdb", status=FINDINGS)["maps"][0]["exitReached"])
            self.run_program("undo", "w.wsdb")

    def test_a_lift_carries_players_up_but_a_sinking_floor_does_not(self):
        def tower(kind):
            return plan("slx", lines={"sl": (kind, 1)}, l=sector(128, tag=1), x=sector(128))
        self.assert_exits([tower(62)], [tower(23), tower(0)])

    def test_moving_floors(self):
        def moving(kind, floor, far=0):
            """Each of the three walls of s is a switch."""
            return plan("saaax", lines={"s#": (kind, 1)}, a=sector(floor, tag=1), x=sector(far))
        self.assert_exits([moving(23, 100), moving(102, 100), moving(71, 100), moving(18, -100),
                           moving(15, -40), moving(66, -200), moving(14, 0, 120), moving(64, 0, 200)],
                          [moving(0, 100), moving(0, -100), moving(102, 100, 50), moving(15, -100),
                           moving(14, 0, 121)])

    def test_stairs_follow_lines_that_face_the_last_step_and_keep_to_one_flat(self):
        def stairs(**more):
            return plan("sabcx", lines={"s#": (127, 1)}, a=sector(tag=1), x=sector(72), **more)
        self.assert_exits([stairs()], [stairs(c=sector(flats=(b"OTHER", b"ROOF")))])

    def test_a_donut(self):
        def donut(kind):
            return plan("sapx", lines={"s#": (kind, 1), "as": ()}, widths={1: 400},
                        p=sector(100, tag=1), a=sector(-100))
        self.assert_exits([donut(9)], [donut(0)])

    def test_teleporters(self):
        def porter(face, kind=97, *things):
            return plan("sab#x", *(things or [(LANDING, "x")]), lines={face: (kind, 1)},
                        x=sector(500, 600, 1))
        self.assert_exits([porter("ab"), porter("ab", 39), porter("ba")],
                          [porter("ab", 125), porter("ab", 126), porter("ab", 97, (IMP, "x"))])

    def test_a_teleporter_bars_the_way_from_the_front_only(self):
        def barrier(face, kind):
            return plan("sabx", (LANDING, "s"), lines={face: (kind, 1)}, s=sector(tag=1))
        self.assert_exits([barrier("ba", 97), barrier("ab", 39)], [barrier("ab", 97)])

    def test_a_key_on_a_pillar(self):
        def pillar(height, kind=0):
            return plan("ksdx", (BLUE_CARD, "k"), lines={"sd": (32,), "s#": (kind, 1)}, d=SHUT,
                        k=sector(height, tag=1), widths={0: 32})
        self.assert_exits([pillar(56), pillar(100, 23)], [pillar(57)])

    def test_bosses_and_timers_open_ways(self):
        arena = plan("sax", (3003, "s"), a=sector(100, tag=666))
        timed = plan("sdx", d=sector(0, 0, kind=14))
        self.audit(self.write("a.wad", wad(E1M8=arena, E1M7=arena, E1M1=timed)))
        self.assertEqual([found["exitReached"] for found in self.maps.values()], [True, False, True])

    def test_other_exits(self):
        levels = [plan("sab", lines={"ab": (52,)}, b=sector(floor)) for floor in (0, 100)]
        levels += [plan("sab", b=sector(floor, kind=11)) for floor in (0, 100)]
        self.assert_exits(levels[::2], levels[1::2])

    def test_what_is_not_modelled_is_named(self):
        self.assertFalse(self.play(plan("sdx", lines={"s#": (175, 1)}, d=sector(0, 0, tag=1))))
        self.assertIn("MAP01: not modelled, so ways may be missed: line type 175", self.warnings)
        [message] = self.messages("marker")
        self.assertIn("not modelled on this map: line type 175", message)

    def test_the_last_start_counts(self):
        self.assertTrue(self.play(plan("s#ax", (START, "a"))))
        self.assertIn("voodoo dolls", self.warnings)

    def test_only_lost_items_are_findings_by_default(self):
        level = plan("sx#a#b", (IMP, "a"), (MEDIKIT, "a"), (MEDIKIT, "a", 23), (2, "b"), (MEDIKIT, "b"))
        self.play(level)
        self.assertEqual([text.split('"')[1] for text in self.messages("marker")], ["medikit, thing 2"])
        self.play(level, optionalMarkers=["item"])
        self.assertEqual(sorted(text.split()[1] for text in self.messages("marker")),
                         ["enemy", "multiplayerItem", "start"])

    def test_columns_have_true_heights_with_doors_open(self):
        yard = sector(8, 100, flats=(b"grass", b"F_SKY1"), light=96)
        self.play(plan("sdx", lines={"sd": (1,)}, d=SHUT, x=yard), "--db", "w.wsdb")
        columns = self.columns()
        kit = json.loads(self.run_program("export", "w.wsdb", "--out", "-").stdout)
        door = columns[24, 8][1]  # Its floor is exported as a module that says so.
        self.assertRegex(door, r"^FLAT:160~\d+$")
        self.assertIn(door, [module["id"] for module in kit["modules"] if module.get("door")])
        self.assertEqual([columns.get((x, 8)) for x in [-2, -1, 0, 8, 24, 40]],
                         [None, "wall", (0, "FLAT:160~1", 256, "ROOF:160"), (0, "FLAT:160", 256, "ROOF:160"),
                          (0, door, 96, "ROOF:160"), (8, "GRASS:96", 100, "sky")])

    def test_the_rules_can_block_a_flat(self):
        self.assertFalse(self.play(plan("sax", a=sector(flats=(b"nukage1", b"F_SKY1"), light=96)),
                                   modules=[{"id": "NUKAGE1:96", "walkable": False}]))


class RandomMazes(DoomTest):
    """Rooms with a doorway between each two, against a search over whole rooms."""

    def maze(self, chance):
        letters = iter("sabcdefghijklmnopqrtuvwyz")
        rows = ["".join("#" if x % 2 and y % 2 else next(letters) for x in range(5)) for y in range(5)]
        where = {(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row)
                 if letter != "#"}
        # Between two high doorways, a player could swing round the corner of a low room.
        floors = {letter: 0 if y % 2 else chance.choice([0, 0, 16, 24, 25, 48])
                  for (x, y), letter in where.items()}
        doors = {letter: chance.choice([1, 26, 28]) for (x, y), letter in where.items()
                 if (x + y) % 2 and chance.random() < 0.5}
        pairs = [(letter, where[x + dx, y + dy]) for (x, y), letter in where.items()
                 for dx, dy in SIDES if (x + dx, y + dy) in where]
        faces = {a + b: (doors[b],) for a, b in pairs if b in doors and chance.random() < 0.8}
        rooms = [letter for (x, y), letter in where.items() if (x + y) % 2 == 0]
        cards = {26: chance.choice(rooms), 28: chance.choice(rooms)}
        things = [(START, "s"), (BLUE_CARD, cards[26]), (RED_CARD, cards[28])]
        # A door is in reach from its room, and round the corner from the doorways at its sides.
        beside = {letter + where.get((x + dx, y + dy), "#"):
                  {where.get((x + n * dy, y + n * dx)) for n in (-1, 0, 1)}
                  for (x, y), letter in where.items() for dx, dy in SIDES}
        reached = {"s"}
        for _ in where:
            opened = {face[1] for face, (kind,) in faces.items()
                      if reached & beside[face] and cards.get(kind, "s") in reached}
            reached |= {b for a, b in pairs
                        if a in reached and floors[b] - floors[a] <= 24 and (b not in doors or b in opened)}
        sizes = [{n: chance.randrange(100, 140) for n in range(5)} for _ in "xy"]
        level = Plan(rows, things + [(MEDIKIT, room) for room in rooms], faces, *sizes,
                     **{name: sector(floor, floor if name in doors else 256)
                        for name, floor in floors.items()})
        return level, {f"medikit, thing {3 + n}" for n, room in enumerate(rooms) if room not in reached}

    def test_at_several_cell_sizes(self):
        mazes = {f"M{seed}": self.maze(random.Random(seed)) for seed in range(40)}
        source = self.write("a.wad", wad(**{name: level for name, (level, _) in mazes.items()}))
        expected = {(name, item) for name, (_, lost) in mazes.items() for item in lost}
        self.assertTrue(50 < len(expected) < 300)
        for side in [8, 256]:
            self.audit(source, "--cell", side, doom={"runSpeed": 0})
            self.assertEqual({(finding["map"], finding["name"]) for finding in self.findings
                              if finding.get("name", "").startswith("medikit")}, expected)


class Files(DoomTest):
    def test_another_agent_needs_an_import(self):
        source = self.write("a.wad", wad(MAP01=plan("sx")))
        self.run_program("import", source, "--db", "w.wsdb")
        self.run_program("scan", "w.wsdb", "--rules", self.write("r.json", {"minPocketTiles": 9}))
        rules = self.write("r.json", {"agent": {"stepUp": 32}})
        self.assert_refused(["scan", "w.wsdb", "--rules", rules], "stepUp", "import")
        self.run_program("audit", source, "--db", "w.wsdb", "--rules", rules)

    def refuse(self, content, *parts):
        self.assert_refused(["audit", self.write("a.wad", content)], "a.wad", *parts)

    def test_a_truncated_file(self):
        whole = wad(MAP01=plan("sx"))
        for size in [4, 11, 12, 100, len(whole) - 1]:
            self.refuse(whole[:size], "cut short", "again")

    def test_no_nodes(self):
        lumps = plan("sx").lumps()
        for lump in ["NODES", "SEGS", "SSECTORS"]:
            self.refuse(wad(MAP01={**lumps, lump: b""}), "MAP01", lump, "node builder")
        self.refuse(wad(MAP01=without(lumps, "NODES", "SEGS", "SSECTORS")), "node builder")
        self.refuse(wad(MAP01={**lumps, "NODES": b"XNOD" + bytes(9), "SEGS": b""}), "extended format XNOD")

    def test_a_tree_that_refers_to_itself(self):
        level = plan("saax")
        for node, child in [(0, 0), (0, 1), (0, 2), (2, 2)]:
            nodes = bytearray(level.lumps()["NODES"])
            struct.pack_into("<H", nodes, 28 * node + 26, child)
            self.refuse(wad(MAP01={**level.lumps(), "NODES": nodes}), "refers to itself", "node builder")

    def test_numbers_out_of_range(self):
        lumps = plan("sx").lumps()
        for lump, offset in [("LINEDEFS", 0), ("LINEDEFS", 10), ("LINEDEFS", 12), ("SIDEDEFS", 28),
                             ("SEGS", 6), ("SSECTORS", 0), ("SSECTORS", 2), ("NODES", 24)]:
            data = bytearray(lumps[lump])
            struct.pack_into("<H", data, offset, 999)
            self.refuse(wad(MAP01={**lumps, lump: data}), f"record 0 of {lump} refers to")

    def test_other_dialects(self):
        hexen = {**plan("sx").lumps(), "BEHAVIOR": b"ACS\0"}
        self.refuse(wad(MAP01=hexen), "Hexen", "Doom format")
        self.refuse(wad(MAP01={"TEXTMAP": b"namespace", "ENDMAP": b""}), "UDMF", "Doom format")
        self.audit(self.write("a.wad", wad(MAP01=hexen, MAP02=plan("sx"))), doom={"maps": "map02"})
        self.assertEqual(list(self.maps), ["MAP02"])

    def test_no_maps(self):
        self.refuse(wad(SOUND={}), "holds no maps")
        rules = self.write("r.json", {"doom": {"maps": ["MAP01", "E1M*"]}})
        self.assert_refused(["audit", self.write("a.wad", wad(MAP01=plan("sx"))), "--rules", rules], "E1M*")

    def test_no_start(self):
        self.play(Plan(["sx"], [], {"x>": EXIT}))
        self.assertIn("player 1's start is missing", self.warnings)

    def test_a_folder(self):
        self.write("wads/a.wad", wad(MAP01=plan("sx")))
        self.write("wads/b.WAD", wad(MAP01=plan("s#x")))
        self.write("wads/sounds.wad", wad(SOUND={}))
        self.run_program("audit", "wads", status=BAD_INPUT)
        self.audit("wads", doom={"wadNames": True})
        self.assertEqual({name: found["exitReached"] for name, found in self.maps.items()},
                         {"a/MAP01": True, "b/MAP01": False})
        self.assertIn("sounds.wad: passed over", self.warnings)
        self.run_program("init", "wads/a.wad", "--out", "-")


@unittest.skipUnless(all(path.exists() for path in FREEDOOM), "the package freedoom is not installed")
class Freedoom(DoomTest):
    def test_every_exit_is_reached(self):
        maps, errors = {}, []
        for path in FREEDOOM:
            self.audit(path)
            maps.update(self.maps)
            errors += [finding["message"] for finding in self.findings if finding["severity"] == "error"]
        self.assertEqual(len(maps), 68)
        others = {name: found["exitReached"] for name, found in maps.items() if not found["exitReached"]}
        self.assertEqual(others, dict.fromkeys(["E2M8", "E3M8", "MAP16", "MAP30"]))
        self.assertLess(len(errors), 30)
        self.assertEqual([message for message in errors if not message.startswith("The item")], [])

    def test_a_map_without_a_key_that_it_needs_has_no_exit(self):
        blue, yellow, red = (5, 40), (6, 39), (13, 38)
        needs = [("E1M2", red), ("E1M4", yellow), ("E1M4", blue), ("E2M2", yellow), ("MAP02", red),
                 ("MAP22", yellow), ("MAP22", red), ("MAP22", blue)]
        files = [path.read_bytes() for path in FREEDOOM]
        self.assert_exits(impassable=[without_things(lumps_of(files[name[0] == "M"], name), cards)
                                      for name, cards in needs])

    def test_sectors_agree_with_a_ray_to_the_nearest_line(self):
        lumps = lumps_of(FREEDOOM[1].read_bytes(), "MAP01")
        points, sides, floors, lines = (list(struct.iter_unpack(form, lumps[name])) for name, form in [
            ("VERTEXES", "<hh"), ("SIDEDEFS", "<28xH"), ("SECTORS", "<h24x"), ("LINEDEFS", "<HH6xHH")])
        lines = [(*points[a], *points[b], faces) for a, b, *faces in lines]
        self.play(lumps, "--db", "w.wsdb")
        columns, inside = self.columns(), 0
        for tile in random.Random(1).sample(sorted(columns), 1500):
            x, y = 8 * tile[0] + 4, -8 * tile[1] - 4.01
            hits = [(x0 + (x1 - x0) * (y - y0) / (y1 - y0) - x, faces[y1 > y0])
                    for x0, y0, x1, y1, faces in lines if (y0 > y) != (y1 > y)]
            _, side = min((hit for hit in hits if hit[0] > 0), default=(0, NO_SIDE))
            if all(abs(distance) > 4 for distance, _ in hits) and columns[tile] != "wall":
                self.assertNotEqual(side, NO_SIDE, tile)
                [floor] = floors[sides[side][0]]
                inside += floor == columns[tile][0]
                self.assertGreaterEqual(floor, columns[tile][0], tile)  # one that must sink to open is sunk
        self.assertGreater(inside, 1200)

    def test_every_cell_size_gives_the_same(self):
        results = []
        for side in [4, 8, 16, 32, 64, 128, 256]:
            self.audit(FREEDOOM[1], "--cell", side, doom={"maps": "MAP01"}, minPocketTiles=1)
            results.append((without(self.maps["MAP01"], "cells"), self.findings))
        self.assertTrue(results[0][1])
        for result in results[1:]:
            self.assertEqual(result, results[0])
