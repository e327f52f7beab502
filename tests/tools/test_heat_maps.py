"""The budgets in pictures, in `query --cells` and `--at`, in the SQL views and in meshes."""

import csv
import itertools
import sqlite3

import numpy as np

from harness import ProgramTest, kit_of, parse_lines
from showrooms import FAR_OVER, FLOORS, MIB, OVER, RAMP, SIDE, STREAMING, VIEW, showrooms, tile_of
from test_render import (BACKGROUND, DEEPEST, OCCLUDED, REUSE, TRAPPED, UNREACHABLE, VISIONS, decode, lab,
                         tiles_in, where)
from test_schemas import report_validator

GREATEST = "greatest_planes, greatest_cost, greatest_memory"
STEPS = [*RAMP, OVER, OVER, FAR_OVER]  # of the reachable rooms


def over_budget(pixels):
    return where(pixels, OVER) | where(pixels, FAR_OVER)


def commonest(pixels):
    colours, counts = np.unique(pixels.reshape(-1, 3), axis=0, return_counts=True)
    return tuple(colours[counts.argmax()].tolist())


class Budgets(ProgramTest):
    def audit(self, cell=SIDE, **rules):
        self.audit_into_world(self.write("k.json", showrooms(**rules)), "--cell", cell)

    def render(self, *options):
        self.is_heat_map = self.run_json("render", "w.wsdb", "--out", "p.png", *options)["heatMap"]
        return decode(self.read("p.png"))

    def plan(self, overlays, *options):
        return self.render("--bare", "--scale", 1, "--overlays", overlays, *options)


class Pictures(Budgets):
    def test_each_room_has_its_step_where_players_can_stand(self):
        self.audit(view=VIEW, streaming=STREAMING)
        floors = {(x, y) for x in range(SIDE * len(STEPS)) for y in range(SIDE) if tile_of(x, y) != "#"}
        for overlay in ("view", "streaming"):
            pixels = self.plan(overlay)
            self.assertEqual([commonest(pixels[:, SIDE * i:SIDE * (i + 1)]) for i in range(len(STEPS))],
                             STEPS)
            self.assertEqual(tiles_in(pixels[..., 0] != pixels[..., 1]), floors)
            self.assertTrue(where(pixels[:, 4 * SIDE:5 * SIDE], FAR_OVER).any(), "it lacks stripes")

    def test_isometric_rooms_have_their_steps(self):
        self.audit(view=VIEW)
        for room, step in enumerate(STEPS):
            box = f"{SIDE * room + 1},1,{SIDE * room + 7},7"
            self.assertEqual(commonest(self.render("--bare", "--isometric", "--box", box)[100:130, 150:300]),
                             step)

    def test_each_storey_has_its_own_sample(self):
        kit = showrooms(view=VIEW)
        kit["scenes"][0]["spans"] = [[x, y, 19, 20, "floor"] for x in range(33, 40) for y in range(1, 8)]
        kit["markers"][4]["at"].append(0)
        kit["markers"].append({"id": "loft", "kind": "entrance", "map": "rooms", "at": [33, 1, 20]})
        self.audit_into_world(self.write("k.json", kit))
        samples = self.run_json("query", "w.wsdb", "--at", "36,4")["nearestSamples"]
        self.assertEqual([sample["at"][2] for sample in samples], [0, 20])
        self.assertEqual(over_budget(self.plan("view", "--z", 10))[1:, 33:40].all(), True)
        self.assertEqual(over_budget(self.plan("view"))[:, 33:40].any(), samples[1]["planes"] > 4)
        self.assertLessEqual(samples[1]["planes"], 4)

    def test_every_zoom_shows_the_cells_that_are_over(self):
        rows = [["."] * 512 for _ in range(512)]
        places = [(12, 12), (252, 272), (502, 97)]
        for x, y in places:
            rows[y][x + 2] = "a"
        kit = showrooms(view={"planes": 1, "stride": 5, "range": 3, "eyeHeight": 1})
        kit.update(markers=[], scenes=[{"id": "plain", "entrance": [0, 0], "rows": list(map("".join, rows))}])
        self.audit_into_world(self.write("k.json", kit), "--cell", 64)
        cells = self.run_json("query", "w.wsdb", "--cells", "--kind", "view")["cells"]
        wanted = {tuple(cell["cell"]) for cell in cells}
        self.assertLessEqual({(x // 64, y // 64) for x, y in places}, wanted)
        for size in (512, 256, 128, 64):
            hot = tiles_in(over_budget(self.render("--bare", "--size", size, "--overlays", "view")))
            self.assertFalse(self.is_heat_map)
            self.assertEqual({(x * 8 // size, y * 8 // size) for x, y in hot}, wanted, size)

    def test_far_views_come_from_the_tree(self):
        rows = ["." * 256] * 100 + ["." * 200 + "a" + "." * 55] + ["." * 256] * 155
        kit = showrooms(streaming={"memory": "1M", "range": 0})
        kit.update(markers=[], scenes=[{"id": "plain", "entrance": [0, 0], "rows": rows}])
        self.audit_into_world(self.write("k.json", kit), "--cell", 8)
        pixels = self.render("--bare", "--size", 64, "--overlays", "streaming")
        self.assertTrue(self.is_heat_map)
        square = set(itertools.product(range(48, 56), range(24, 32)))
        self.assertEqual(tiles_in(over_budget(pixels)), square)
        self.assertEqual(tiles_in(~where(pixels, RAMP[3])), square)
        self.assertTrue(over_budget(self.render("--size", 64, "--isometric", "--bare")).any())

    def test_the_default_shows_a_broken_budget(self):
        for rules, overlay in [({"view": VIEW, "streaming": {**STREAMING, "memory": "1M"}}, ",view"),
                               ({"view": {**VIEW, "planes": 9}, "streaming": STREAMING}, ",streaming"),
                               ({"view": {**VIEW, "planes": 9}}, "")]:
            self.audit(**rules)
            usual = "unreachable,trapped,markers,links" + overlay
            self.assertTrue(np.array_equal(self.render(), self.render("--overlays", usual)), overlay)

    def test_a_finding_is_drawn_on_its_own_budget(self):
        self.audit(view=VIEW, streaming={**STREAMING, "memory": "8M"})
        for kind, other in [("view", "streaming"), ("streaming", "view")]:
            finding = self.run_json("query", "w.wsdb", "--kind", kind)["findings"][0]
            usual, own, foreign = (self.render("--finding", finding["id"], "--bare",
                                               *overlays) for overlays in
                                   ([], ["--overlays", kind], ["--overlays", other]))
            self.assertEqual(where(usual, RAMP[3]).any(axis=0).argmax(),
                             where(own, RAMP[3]).any(axis=0).argmax())
            self.assertNotEqual(over_budget(usual).any(axis=0).argmax(),
                                over_budget(foreign).any(axis=0).argmax())

    def test_an_overlay_needs_its_budget(self):
        self.audit(view=VIEW)
        self.assert_refused(["render", "w.wsdb", "--overlays", "streaming", "--out", "p.png"],
                            '"streaming": {"memory"')
        self.assertTrue(over_budget(self.render("--overlays", "all", "--bare")).any())
        self.write("plain.json", kit_of({"id": "a", "rows": [".."]}, {"id": "b", "rows": [".."]}))
        self.assert_refused(["render", "plain.json", "--overlays", "view", "--out", "q.png"],
                            '"view": {"planes"')

    def test_the_colour_blind_can_tell_the_steps_apart(self):
        self.audit(view=VIEW)
        legend = self.render("--overlays", "view")[-80:]
        for colour in [*RAMP, OVER, FAR_OVER]:
            self.assertTrue(where(legend, colour).any(), f"the legend lacks {colour}")
        others = [*RAMP, UNREACHABLE, TRAPPED, OCCLUDED, DEEPEST, REUSE, BACKGROUND]
        for name, vision in VISIONS.items():
            self.assertGreater(np.diff([lab(colour, vision)[0] for colour in RAMP]).min(), 12, name)
            for first, second in itertools.product([OVER, FAR_OVER], others):
                self.assertGreater(np.linalg.norm(lab(first, vision) - lab(second, vision)), 18,
                                   (name, second))


class Figures(Budgets):
    def cells(self, *options):
        answer = self.run_json("query", "w.wsdb", "--cells", *options)
        report_validator("query").validate(answer)
        return answer["cells"]

    def test_cells_over_a_budget_are_problem_cells(self):
        self.audit(view=VIEW, streaming={**STREAMING, "memory": "5M"})
        figures = [(cell["cell"][0], cell["overBudgetTiles"], *cell["greatest"].values())
                   for cell in self.cells()]
        self.assertEqual(figures,
                         [(5, 50, 8, 8 * MIB), (6, 50, 9, 9 * MIB), (7, 0, 0, 0), (4, 1, 5, 5 * MIB)])
        self.assertEqual(list(self.cells()[0]["greatest"]), ["planes", "memory"])
        for kind, wanted in [("view", [5, 6, 4]), ("streaming", [5, 6]), ("unreachable", [7])]:
            self.assertEqual([cell["cell"][0] for cell in self.cells("--kind", kind)], wanted)
        self.assert_refused(["query", "w.wsdb", "--tiles", "--kind", "view"], "--tiles goes with")
        self.assertRegex(self.run_program("query", "w.wsdb", "--cells").stdout,
                         r"Over budget +Planes +Memory\n.* 50 +8 +8.0 MiB\n")
        row = next(csv.DictReader(self.run_program("query", "w.wsdb", "--cells", "--format",
                                                   "csv").stdout.split()))
        self.assertEqual([row["greatest" + name] for name in ("Planes", "Cost", "Memory")],
                         ["8", "", str(8 * MIB)])

    def test_a_tile_has_its_nearest_sample_and_its_cells_figures(self):
        self.audit(view=VIEW, streaming=STREAMING)
        for room, floors in enumerate(FLOORS[:-1]):
            answer = self.run_json("query", "w.wsdb", "--at", f"{SIDE * room + 2},7")
            report_validator("query").validate(answer)
            self.assertEqual([(sample["at"], sample["planes"]) for sample in answer["nearestSamples"]],
                             [([SIDE * room + 4, 4, 0], floors)])
            self.assertEqual(answer["cellBudgets"], [{"measure": "planes", "amount": floors, "budget": 4},
                                                     {"measure": "memory", "amount": floors * MIB,
                                                      "budget": 4 * MIB}])
        self.assertEqual(self.run_json("query", "w.wsdb", "--at", "63,4")["nearestSamples"], [])
        for line in parse_lines(self.run_program("query", "w.wsdb", "--at", "52,4", "--format",
                                                 "jsonl").stdout):
            report_validator("queryLine").validate(line)
        text = self.run_program("query", "w.wsdb", "--at", "52,4").stdout
        self.assertIn("heading 90: planes 9, over the budget of 4", text)
        self.assertIn("memory 9.0 MiB, over the budget of 4.0 MiB", text)

    def test_the_sql_views_have_the_figures(self):
        self.audit(view=VIEW)
        world = sqlite3.connect(self.folder / "w.wsdb")
        self.addCleanup(world.close)
        cells = world.execute(f"SELECT {GREATEST} FROM cell_results ORDER BY cell_x")
        self.assertEqual(cells.fetchall(), [(floors, None, None) for floors in [*FLOORS[:-1], 0]])
        problems = world.execute("SELECT cell_x, over_budget_tiles FROM problem_cells ORDER BY 1")
        self.assertEqual(problems.fetchall(), [(4, 1), (5, 1), (6, 1), (7, 0)])
        self.assertEqual(world.execute(f"SELECT {GREATEST} FROM map_results").fetchall(),
                         [(9, None, None)])
        self.run_program("verify", "w.wsdb")

    def test_a_mesh_of_the_findings_has_a_post_for_each_hot_spot(self):
        self.audit(view=VIEW, streaming=STREAMING)
        self.run_program("export", "w.wsdb", "--only-findings", "--out", "f.obj")
        for material in (b"usemtl finding.view", b"usemtl finding.streaming"):
            self.assertEqual(self.read("f.obj").count(material), 1)
