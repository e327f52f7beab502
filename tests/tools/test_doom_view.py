"""The view budget on Doom maps: exact counts on small ones, and Freedoom beside the renderer's counts."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from harness import CLEAN, FINDINGS, HANG_SECONDS, ROOT, ProgramTest, parse_csv
from wads import START, Plan, sector, turned, wad

sys.path.append(str(ROOT / "tools" / "bench"))
from ranks import spearman  # noqa: E402

COUNTS = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "doom"
WADS = {"E1M5": Path("/usr/share/games/doom/freedoom1.wad"),
        "MAP01": Path("/usr/share/games/doom/freedoom2.wad")}
SKY = (b"FLAT", b"F_SKY1")
DOOR, SINKING_FLOOR, LIFT, RAILING = (1,), (23, 7), (62, 7), (0, 0, 1)
CLOSED = {"view": {"doors": "closed"}}


def room(floor=0, ceiling=72, **looks):
    """Low enough for its ceiling to be in the picture."""
    return sector(floor, ceiling, **looks)


def corridor(letters, lines=None, widths=None, **sectors):
    """From west to east. The player starts in s."""
    return Plan([letters], [(START, "s")], lines, widths, **{"s": room(), **sectors})


class ViewTest(ProgramTest):
    PLANE_COUNT = "distinct"

    def rules(self, name, rules):
        return self.write(name, {**rules, "view": {"planeCount": self.PLANE_COUNT, **rules.get("view", {})}})

    def load(self, source, **rules):
        for path in self.folder.glob("w.wsdb*"):
            path.unlink()
        process = self.start("audit", source, "--db", "w.wsdb", "--rules", self.rules("rules.json", rules))
        _, errors = process.communicate(timeout=HANG_SECONDS)
        self.assertIn(process.returncode, (CLEAN, FINDINGS), errors)

    def samples(self, *options):
        return parse_csv(self.run_program("view", "w.wsdb", "--format", "csv", *options).stdout)

    def most_in_first_room(self):
        return max(int(sample["planes"]) for sample in self.samples() if int(sample["x"]) < 16)

    def planes(self, level, **rules):
        self.load(self.write("a.wad", wad(MAP01=level)), **rules)
        return self.most_in_first_room()


class Planes(ViewTest):
    def test_height_flat_and_light_tell_planes_apart(self):
        for other, planes in [(room(), 2), (room(floor=8), 3), (room(ceiling=64), 3), (room(light=96), 4),
                              (room(flats=(b"SLIME", b"ROOF")), 3)]:
            self.assertEqual(self.planes(corridor("sa", a=other)), planes)

    def test_a_plane_counts_once_however_often_it_shows(self):
        self.assertEqual(self.planes(corridor("sabab", a=room(light=96), b=room())), 4)

    def test_a_floor_over_the_eye_is_not_seen(self):
        for floor, planes in (40, 3), (41, 2):
            self.assertEqual(self.planes(corridor("sa", a=room(floor))), planes)

    def test_a_railing_hides_nothing(self):
        self.assertEqual(self.planes(corridor("sa", {"sa": RAILING}, a=room(light=96))), 4)

    def test_a_sector_that_never_opens_hides_all(self):
        self.assertEqual(self.planes(corridor("sab", a=room(30, 30), b=room(light=96))), 2)

    def test_a_lift_is_where_the_map_starts_it(self):
        level = corridor("sab", {"sa": LIFT}, a=room(64, 128, tag=7), b=room(0, 56, light=96))
        self.assertEqual(self.planes(level), 3)

    def test_no_ray_slips_through_a_thin_wall(self):
        for shift in range(8):
            level = corridor("s#a", widths={0: 128 + shift, 1: 1}, a=room(light=96))
            for lumps in level.lumps(), turned(level.lumps()):
                self.load(self.write("a.wad", wad(MAP01=lumps)))
                self.assertEqual({sample["planes"] for sample in self.samples("--stride", 1)}, {"2"})


class Sky(ViewTest):
    def test_all_sky_is_one_plane(self):
        level = corridor("sab", s=room(flats=SKY), a=room(0, 100, flats=SKY), b=room(flats=SKY, light=96))
        self.assertEqual(self.planes(level), 3)

    def test_a_low_sky_hides_nothing_behind_it(self):
        def behind(flats):
            return self.planes(corridor("sab", widths={2: 256}, s=room(0, 200, flats=SKY),
                                        a=room(0, 56, flats=flats), b=room(0, 200, flats=(b"FLAT", b"HALL"))))

        self.assertEqual(behind(SKY), 3)  # floor, sky and hall
        self.assertEqual(behind((b"FLAT", b"ROOF")), 2)  # floor and roof


class Doors(ViewTest):
    HALL = corridor("sda", {"sd": DOOR}, d=room(0, 0), a=room(light=96))

    def test_they_close_without_an_import_and_stop_nobody(self):
        self.assertEqual(self.planes(self.HALL), 5)
        places = [(sample["x"], sample["y"]) for sample in self.samples()]
        self.run_program("scan", "w.wsdb", "--rules", self.rules("closed.json", CLOSED))
        self.assertEqual(self.most_in_first_room(), 2)
        self.assertEqual([(sample["x"], sample["y"]) for sample in self.samples()], places)

    def test_a_floor_that_sinks_to_open_is_one(self):
        level = corridor("sda", {"sd": SINKING_FLOOR}, d=room(72, 72, tag=7), a=room(light=96))
        self.assertEqual([self.planes(level), self.planes(level, **CLOSED)], [4, 2])

    def test_one_that_starts_open_stays_open(self):
        level = corridor("sda", {"sd": DOOR}, d=room(0, 68), a=room(light=96))
        self.assertEqual(self.planes(level, **CLOSED), 5)

    def test_they_outlast_an_edit_of_their_cell(self):
        self.planes(self.HALL, **CLOSED)
        self.run_program("edit", "w.wsdb", "--module", "FLAT:160", "--at", "40,8")
        self.run_program("scan", "w.wsdb")
        self.assertEqual(self.most_in_first_room(), 2)

    def test_an_export_keeps_them(self):
        self.planes(self.HALL)
        self.run_program("export", "w.wsdb", "--out", "kit.json")
        for doors, sees_through in ("open", True), ("closed", False):
            self.load("kit.json", view={"eyeHeight": 41, "unitsPerTile": 8, "stride": 4, "doors": doors})
            # The strips along walls are modules of their own now, which gives the first room a third plane.
            self.assertEqual(self.most_in_first_room() > 3, sees_through)


class Visplanes(ViewTest):
    PLANE_COUNT = None  # as the reader has it

    def test_a_plane_that_shows_twice_in_a_column_takes_two(self):
        level = corridor("sabab", a=room(light=96), b=room())
        self.assertEqual(self.planes(level), 10)

    def test_a_room_behind_a_ledge_counts_unseen(self):
        level = corridor("sab", a=room(64, 72), b=room(0, 72, light=96))
        self.assertEqual([self.planes(level), self.planes(level, view={"planeCount": "distinct"})], [4, 2])

    def test_doors_close_without_an_import(self):
        self.assertEqual(self.planes(Doors.HALL), 5)
        self.run_program("scan", "w.wsdb", "--rules", self.write("closed.json", CLOSED))
        self.assertEqual(self.most_in_first_room(), 2)

    def test_a_change_that_no_tile_shows_is_noticed(self):
        def audit(light):
            level = corridor("sab", widths={1: 2}, a=room(light=light), b=room())
            self.write("a.wad", wad(MAP01=level))
            report = self.run_json("audit", "a.wad", "--db", "w.wsdb", status=CLEAN)
            return report["work"]["cellsWritten"], report["maps"][0]["greatest"]["planes"]

        self.assertEqual(audit(160)[1], 2)
        self.assertEqual(audit(96), (0, 6))

    def test_other_maps_have_none(self):
        rules = self.write("rules.json", {"view": {"planeCount": "visplanes"}})
        refusal = self.run_program("audit", ROOT / "examples" / "harbour.json", "--rules", rules, status=2)
        self.assertIn("which is no Doom map; remove view.planeCount", refusal.stderr)


class Budget(ViewTest):
    def test_it_is_128_unless_turned_off(self):
        def findings(stripes, **rules):
            letters = [chr(0x100 + n) for n in range(stripes)]
            level = corridor("s" + "".join(letters), widths=dict.fromkeys(range(1, stripes + 1), 16),
                             **{letter: room(light=n) for n, letter in enumerate(letters)})
            process = self.start("audit", self.write("a.wad", wad(MAP01=level)), "--format", "csv", "--rules",
                                 self.write("rules.json", rules))
            return {row["kind"] for row in parse_csv(process.communicate(timeout=HANG_SECONDS)[0].decode())}

        self.assertEqual(findings(63), set())
        self.assertEqual(findings(64), {"view"})
        self.assertEqual(findings(64, view={"planes": 0}), set())


@unittest.skipUnless(all(path.exists() for path in WADS.values()), "the package freedoom is not installed")
@unittest.skipUnless(COUNTS.is_dir(), "the renderer's counts are absent; WORLDSCAN_DATA names their folder")
class Renderer(ViewTest):
    PLANE_COUNT = None

    def true_counts(self, name):
        rows = parse_csv((COUNTS / f"visplanes_{name}.csv").read_text(encoding="utf-8"))
        return {(int(row["x"]), int(row["y"])): int(row["visplanes"]) for row in rows}

    def test_planes_ranks_places_as_the_renderer_does(self):
        for name in WADS:
            self.load(WADS[name], doom={"maps": name}, view={"planes": 0})
            counts, pairs = self.true_counts(name), []
            origin = next(iter(counts))
            for sample in self.samples("--map", name):
                nearest = tuple(start + 32 * round((float(sample[key]) - start) / 32)
                                for key, start in zip(("sourceX", "sourceY"), origin))
                if nearest in counts:
                    pairs.append((int(sample["planes"]), counts[nearest]))
            self.assertGreater(len(pairs), len(counts) // 3)
            self.assertGreater(spearman(*zip(*pairs)), 0.9, name)

    def test_the_benchmark_s_peer_counts_as_the_renderer_does(self):
        source, peer = ROOT / "tools" / "bench" / "visplane_peer.c", self.folder / "peer"
        subprocess.run(["cc", "-O2", source, "-o", peer, "-lm"], check=True)
        counts = list(self.true_counts("MAP01").items())[::5]
        answer = subprocess.run([peer, WADS["MAP01"], "MAP01", "--one-flat"], text=True, capture_output=True,
                                input="".join(f"{x} {y}\n" for (x, y), _ in counts), check=True).stdout
        near = sum(abs(int(ours) - true) <= 2 for ours, (_, true) in zip(answer.split(), counts))
        self.assertGreater(near, 0.93 * len(counts))
