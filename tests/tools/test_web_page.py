"""The web map in a browser: looking round, findings, tiles, links and the address."""

from selenium.webdriver import Keys

from browser import PageTest, resize
from harness import FINDINGS, ROOT, kit_of, pocket_scene, room
from terrains import mesa, png
from test_hostile_names import MARK, NAME, PLAIN, hostile_kit
from test_mana_world import GAME, TILED

HARBOUR = ROOT / "examples" / "harbour.json"
MESSAGES = "#findings-list .message"
TITLE = "#inspector-title"


class Harbour(PageTest):
    def setUp(self):
        super().setUp()
        self.audit_into_world(HARBOUR)

    def expect_findings(self, *options):
        """The list is that of `query`."""
        findings = self.run_json("query", "w.wsdb", *options)["findings"]
        self.assertTrue(findings)
        self.expect_texts(MESSAGES, *(finding["message"] for finding in findings))

    def test_it_opens_on_the_map_of_the_worst_finding(self):
        self.serve()
        self.expect_findings()
        self.expect_view(map="cellar")
        self.expect_texts("#scan-state", "Scan 1 · 8 findings")
        self.expect_texts(".banner")

    def test_zooming_and_panning_fetch_other_images(self):
        def zooms():
            return {image.get_attribute("src").split("&zoom=")[1].split("&")[0]
                    for image in self.browser.find_elements("css selector", "img.leaflet-tile")}

        self.serve(fragment="#map=harbour&camera=17,8,4")
        self.expect(zooms, {"4"})
        self.click(".leaflet-control-zoom-in")
        self.expect_camera(17, 8, 5)
        self.expect(zooms, {"5"})
        self.press("v", Keys.ARROW_RIGHT)
        self.expect_camera(19.5, 8, 5)
        self.click("#fit")
        self.expect(lambda: self.camera()[2], 4.5)
        self.assertGreater(self.pixel_of(0, 0)[0], self.find("#map").rect["x"])
        self.assertLess(self.pixel_of(33, 0)[0], self.find("#layers").rect["x"])

    def test_filters(self):
        self.serve(fragment="#map=harbour&camera=26,2,6")
        self.click("[data-kind=trap]")
        self.expect_findings("--kind", "trap")
        self.click("[data-kind=unreachable]")
        self.expect_findings("--kind", "trap,unreachable")
        self.choose("#findings-scope", "map")
        self.expect_findings("--kind", "trap,unreachable", "--map", "harbour")
        self.expect_texts("[data-kind=unreachable] .note", "2")
        self.choose("#findings-severity", "warning")
        self.expect_texts("#findings-count", "No findings pass the filters.")
        self.open(self.url + "#map=harbour&camera=28,2,6&scope=view")
        self.expect_findings("--kind", "occlusion")

    def test_a_click_flies_to_a_finding_and_back_returns(self):
        self.serve(fragment="#map=harbour&camera=30,14,3")
        self.click("#findings-list .entry", "12 walkable tiles")
        self.expect_view(map="harbour", tile="12,2,0")
        self.expect_camera(15, 3, 4)
        self.expect_words("#inspector .tag", "unreachable")
        self.click("#findings-list .entry", "9 walkable tiles")
        self.expect_view(map="cellar", tile="8,1,0")
        self.click("#inspector .entry", "Show the cheapest way in")
        self.expect_texts(TITLE, "Tile 7, 1")
        self.browser.back()
        self.expect_texts(TITLE, "Tile 8, 1")
        self.browser.back()
        self.expect_texts("#map-name", "harbour")
        self.expect_words("#findings-list [aria-current=true]", "12 walkable tiles")

    def test_a_click_on_a_tile_says_why(self):
        self.serve(fragment="#map=harbour&camera=17,8,4")
        tiles = {(5, 11): ["reachable", "trapped"], (17, 3): ["unreachable"], (30, 12): ["blocked"]}
        for (x, y), verdicts in tiles.items():
            self.click_tile(x, y)
            self.expect_texts(TITLE, f"Tile {x}, {y}")
            why = self.run_json("why", "w.wsdb", "--map", "harbour", "--at", f"{x},{y}")
            self.expect_texts("#inspector .why .message", *(step["message"] for step in why["steps"]))
            self.assertEqual(self.texts("#inspector .surfaces .tag")[:len(verdicts)], verdicts)
            self.expect_camera(6.69, 8, 4)  # The inspector took its room from the right.
        self.click_tile(3, 20)
        self.expect_words("#inspector p", "The map has no tile here.")

    def test_overlays_tint_their_own_tiles(self):
        self.serve(fragment="#map=harbour&camera=17,8,4&layers=trapped")
        pocket, street = self.colour_of(15, 2), self.colour_of(20, 7)
        self.click("#overlays [value=unreachable]")
        self.expect_view(layers="trapped,unreachable")
        self.expect(lambda: self.colour_of(15, 2) in (None, pocket), False)
        self.wait_for_picture()
        self.assertEqual(self.colour_of(20, 7), street)
        self.click("#modules summary")
        self.expect_words("#modules-list li", "lighthouse")

    def test_following_a_link_there_and_back(self):
        self.serve(fragment="#map=harbour&camera=17,8,4")
        self.click_tile(2, 2)
        self.click("#inspector .follow")
        self.expect_view(map="cellar", tile="1,1")
        self.expect_words("#inspector .note", "to and from 2, 2 in harbour")
        self.click("#tab-places")
        self.fill("#places-search", "hatch")
        self.expect_texts("#places-list strong", "smugglers' hatch")
        self.click("#places-list .follow")
        self.expect_view(map="harbour", tile="11,13")

    def test_a_link_restores_the_whole_view(self):
        def shown():
            return [self.texts(selector) for selector in (
                "#map-name", MESSAGES, "[aria-current=true]", "[aria-pressed=true]", "#inspector .entry",
                "#overlays :checked + span", "select :checked", "#scale")]

        self.serve(fragment="#map=harbour&camera=30,2,6")
        self.click("[data-kind=trap]")
        self.choose("#findings-scope", "map")
        self.click("#overlays [value=grid]")
        self.expect_findings("--kind", "trap")
        self.click("#findings-list .entry")
        self.expect_words("#inspector .why", "fall in")
        self.expect_view(kinds="trap", scope="map", tile="1,10,0")
        self.expect_camera(4, 11, 4)
        self.expect_texts("#scale", "10 tiles")
        link, before = self.browser.current_url, shown()
        self.open(link)
        self.expect(shown, before)
        self.assertEqual(self.browser.current_url, link)

    def test_a_mangled_link_shows_the_map(self):
        self.serve(fragment="#map=gone&camera=1e99,x&tile=1&kinds=,no&panel=%zz&storey=0.5&route=1,2,3")
        self.expect_toast('The world has no map "gone".')
        self.expect(self.view, {"map": "harbour"})
        self.expect_findings()

    def test_the_keyboard_alone_in_a_narrow_window(self):
        resize(self.browser, 800, 700)
        self.serve()
        self.expect_findings()
        self.press("n", "n")
        self.expect_texts(TITLE, "Tile 10, 2")
        self.press("p")
        self.expect_texts(TITLE, "Tile 5, 3")
        self.assertEqual(self.browser.execute_script(
            "return [...document.querySelectorAll('body > *, header > *')]"
            ".filter(part => part.getBoundingClientRect().right > 800).length"), 0)
        self.press("m", "harb", Keys.ENTER)
        self.expect_texts("#map-name", "harbour")
        self.press(Keys.ESCAPE, "g", "12 8", Keys.ENTER)
        self.expect_words("#inspector strong", "fishmonger")
        self.expect_camera(12.5, 8.5, 4)
        self.press(Keys.ESCAPE, Keys.ESCAPE)
        self.expect_texts(TITLE)

    def test_enter_picks_the_tile_in_the_middle(self):
        self.serve(fragment="#map=harbour&camera=20.5,6.5,5")
        self.press("v", Keys.ENTER)
        self.expect_texts(TITLE, "Tile 20, 6")

    def test_a_place_that_cannot_be_gone_to(self):
        self.serve(fragment="#map=cellar")
        for text, answer in ("north", "Give a place as x, y"), ("40,-2", "Tile 40, -2 is outside this map"):
            self.fill("#go-to-place", text, Keys.ENTER)
            self.expect_toast(answer)
        self.expect_texts(TITLE)


class OtherWorlds(PageTest):
    def test_a_long_list_comes_in_pages(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("comb", 70))))
        self.serve()
        self.expect_texts("#findings-count", "The worst 50 of 70 findings")
        self.click("#findings-more")
        self.expect_texts("#findings-list .note", *(f"{3 + 2 * index}, 0 · 1 tile" for index in range(70)))
        self.expect_texts("#findings-more")

    def test_standings_against_a_baseline(self):
        self.audit_into_world(self.write("k.json", kit_of(room("old", "..#..."))))
        self.run_program("baseline", "w.wsdb", "--out", "accepted")
        self.audit_into_world(self.write("k.json", kit_of(room("old", "..#..."), room("fresh", "..#."))))
        self.serve("--baseline", "accepted")
        self.expect_texts("#findings-count", "2 findings, worst first")
        self.choose("#findings-standing", "new,worsened")
        self.expect_texts("#findings-list .note", "3, 0 in fresh · 1 tile")
        self.expect_texts("#findings-list .tag", "new")

    def test_a_large_world_from_far_to_near(self):
        self.run_program("generate", "--kind", "terrain", "--size", 4096, "--db", "w.wsdb")
        worst = self.run_json("scan", "w.wsdb", status=FINDINGS)["findings"][0]
        self.serve(fragment="#camera=2048,2048,-5")
        self.expect_words("#heat", "heat map")
        self.assertEqual(self.colour_of(2000, 2000)[3], 255)
        self.click("#findings-list .entry")
        self.expect_view(finding=worst["id"])
        self.fill("#go-to-place", "4095,4095", Keys.ENTER)
        self.expect_camera(4095.5, 4095.5, 4)
        self.expect_texts("#heat")
        self.expect(lambda: (self.colour_of(4095, 4095) or [0])[-1], 255)

    def test_the_ends_of_the_coordinates(self):
        x, y = 2 ** 31 - 4, -2 ** 31
        scene = {"id": "corner", "origin": [x, y], "entrance": [x, y], "rows": ["..#."]}
        self.audit_into_world(self.write("k.json", kit_of(scene)))
        self.serve()
        self.click("#findings-list .entry")
        self.expect_camera(x + 3.5, y + 0.5, 6)
        self.expect(lambda: (self.colour_of(x + 3, y) or [0])[-1], 255)
        self.click_tile(x + 2, y)
        self.expect_texts(TITLE, f"Tile {x + 2}, {y}")
        self.expect_texts(".surfaces .tag", "blocked")

    def test_storeys(self):
        scene = {"id": "bridge", "entrance": [-2, 0], "origin": [-2, 0], "rows": ["....."] * 3,
                 "spans": [[0, 1, 8, 10, "deck"]]}
        modules = [{"id": "floor", "walkable": True, "color": [0, 200, 0]},
                   {"id": "deck", "walkable": True, "color": [0, 0, 200]}]
        self.audit_into_world(self.write("k.json", kit_of(scene, modules=modules, legend={".": "floor"})))

        def shows_deck():
            colour = self.colour_of(0, 1)
            return colour and colour[2] > colour[1]

        self.serve(fragment="#camera=0,1,5&tile=0,1&layers=")
        self.expect_texts("#inspector .surfaces strong", "deck", "floor")
        self.expect(shows_deck, True)
        self.click("#inspector .surfaces .entry", "floor 0")
        self.expect_view(storey="4", tile="0,1,0")
        self.expect(shows_deck, False)
        self.expect_words("#inspector .why", "Walk to")
        self.click("#storey-top")
        self.expect(shows_deck, True)
        self.fill("#storey-height", "9", Keys.ENTER)
        self.expect(shows_deck, False)
        self.open(self.url + "#tile=0,1&storey=-5")
        self.expect_words("#inspector .why", "Walk to")

    def test_source_units_lead_where_the_command_goes(self):
        self.write("a.png", png(mesa(top=50001)))
        for engine, flip in ("unreal", False), ("unity", True), ("blender", False):
            world = f"{engine}.wsdb"
            settings = {"engine": engine, "tileSize": 0.3, "flipY": flip, "origin": [-50.1, 12.3, 0.7]}
            rules = {"heightmap": settings}
            self.run_program("import", "a.png", "--rules", self.write("rules.json", rules), "--db", world)
            self.start("scan", world).communicate()
            axes = self.run_json("info", world)["maps"][0]["transform"]
            self.serve(world=world)
            self.choose("#go-to-units", "source")
            for x, y in (2.5, 3.5), (4, 1):
                place = [round(start + x * across + y * down, 6) for start, across, down, up
                         in zip(*(axes[key] for key in ("origin", "xAxis", "yAxis", "zAxis"))) if up == 0]
                at = self.run_json("why", world, "--source-units", "--at", f"{place[0]},{place[1]}")["at"]
                self.fill("#go-to-place", f"(X={place[0]} Y={place[1]})", Keys.ENTER)
                self.expect_texts(TITLE, f"Tile {at[0]}, {at[1]}")

    def test_it_flags_stale_results_and_refreshes_after_a_scan(self):
        def shows_red():
            colour = self.colour_of(4, 0)
            return colour[0] > 2 * colour[2] if colour and colour[3] else None

        self.run_program("import", self.write("k.json", kit_of(room("hall", "..#..."))), "--db", "w.wsdb")
        self.serve(fragment="#camera=3,0.5,5&tile=4,0")
        self.expect_words("#stale", "has not been scanned")
        self.run_program("scan", "w.wsdb", status=FINDINGS)
        self.expect_words(MESSAGES, "3 walkable tiles cannot be reached")
        self.expect_texts("#stale")
        self.expect(shows_red, True)

        self.run_program("edit", "w.wsdb", "--module", "floor", "--at", "2,0")
        self.expect_words("#stale", "These results are stale")
        self.expect_texts("#inspector .surfaces .tag", "changed since the scan")
        self.run_program("scan", "w.wsdb")
        self.expect_texts("#findings-count", "No findings.")
        self.expect_texts("#inspector .surfaces .tag", "reachable")
        self.expect_texts("#stale")
        self.expect(shows_red, False)
        self.assertEqual(self.camera()[::2], [3, 5])

    def test_it_says_when_the_server_has_gone(self):
        self.audit_into_world(HARBOUR)
        self.serve()
        self.server.terminate()
        self.expect_words("#offline", "The server does not answer.")
        self.browser.get("about:blank")
        self.assertEqual([error for error in self.console_errors() if "net::ERR_" not in error], [])

    def test_hostile_names_stay_text(self):
        markup = f'<img src="{MARK}" onerror="console.error(1)">{{x}}#&%'
        self.audit_into_world(self.write("k.json", hostile_kit("..#.", markup)), status=FINDINGS)
        self.serve()
        self.click("#tab-maps")
        self.click("#maps-list .entry", markup)
        self.expect_view(map=markup)
        self.open(self.browser.current_url)
        self.expect_words("#map-name", markup)
        self.click("#tab-findings")
        self.click("#findings-list .entry", "Broken link")
        self.expect_view(map=NAME)
        self.click("#modules summary")
        self.click("#tab-places")
        for selector in "#map-name", "#places-list", "#modules-list", ".surfaces", ".why":
            self.expect_words(selector, MARK + "<b>&amp;")
        self.click("#inspector .follow")
        self.expect_toast(PLAIN)
        # The pins are made anew when the flight ends, which closes a tooltip.
        self.expect(lambda: self.click(".pin.flat") or PLAIN in "".join(self.texts(".leaflet-tooltip")), True)
        self.assertEqual(self.browser.find_elements("css selector", "b, [onerror]"), [])
        self.assertNotIn("\u202e", self.texts("body")[0])

    def test_the_mana_world(self):
        if not GAME.is_dir():
            self.skipTest(f"{GAME} is absent; WORLDSCAN_DATA names the folder that holds it")
        rules = {"tiled": TILED, "markers": [{"kind": "entrance", "map": "009-1", "at": [50, 40]}]}
        self.audit_into_world(GAME, "--rules", self.write("rules.json", rules))
        self.serve(fragment="#panel=maps")
        self.expect_texts("#maps-count", "140 maps")
        self.fill("#maps-search", "009-1", Keys.ENTER)
        self.expect_view(map="009-1")
        self.choose("#go-to-units", "source")
        self.fill("#go-to-place", "1616, 1296", Keys.ENTER)
        self.expect_texts(TITLE, "Tile 50, 40")
        self.click("#tab-places")
        self.click("#places-list .follow")
        self.expect(lambda: self.view()["map"] == "009-1", False)
        self.click("#tab-findings")
        self.click("[data-kind=link]")
        links = self.run_json("query", "w.wsdb", "--kind", "link", "--limit", 50)["findings"]
        self.expect_texts(MESSAGES, *(link["message"] for link in links))
        self.click("#findings-list .entry")
        self.expect_view(map=links[0]["map"], finding=links[0]["id"])
        self.open(self.browser.current_url)
        self.expect_words("#inspector .message", links[0]["message"])
