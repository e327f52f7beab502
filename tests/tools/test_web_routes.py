"""Routes in the web map, against what `stream` does along them."""

from selenium.webdriver import Keys

from browser import PageTest
from harness import ROOT, parse_lines, route_of

HARBOUR = ROOT / "examples" / "harbour.json"
WALK = ROOT / "examples" / "harbour-walk.csv"
FIGURES = "#route-figures dd"


class Routes(PageTest):
    def setUp(self):
        super().setUp()
        self.audit_into_world(HARBOUR, "--cell", 4)

    def expect_end_of(self, route, seconds, reach):
        events = parse_lines(self.run_program("stream", "w.wsdb", "--route", route, "--map", "harbour",
                                              "--range", reach, "--format", "jsonl").stdout)
        found = [event["message"] for event in events if event["event"] == "finding"]
        loads, unloads = events[-1]["loads"], events[-1]["unloads"]
        self.assertTrue(found)
        self.expect_texts(FIGURES, seconds, str(loads - unloads), str(loads), str(len(found)))
        self.assertCountEqual(self.texts("#route-findings .message"), found)
        self.expect_texts("#route-play", "Play")

    def test_a_drawn_route_plays_rewinds_and_lives_in_the_address(self):
        self.serve(fragment="#map=harbour&camera=17,8,4&panel=route&range=8")
        self.click("#route-draw")
        for tile in (0, 7), (15, 7), (30, 7):
            self.click_tile(*tile)
        self.expect_view(route="0,7,15,7,30,7", tile=None)
        self.choose("#route-speed", "16")
        self.click("#route-play")
        same_way = self.write("r.csv", route_of((0, 0, 7), (5, 15, 7), (10, 30, 7)))
        self.expect_end_of(same_way, "10.0", 8)
        self.assertTrue(self.texts(".pin.raised"))
        at_end = self.texts(FIGURES)
        self.expect_view(time="10")
        link = self.browser.current_url

        self.find("#route-time").send_keys(Keys.HOME)
        self.expect_view(time="0")
        self.assertLess(int(self.texts(FIGURES)[2]), int(at_end[2]))
        self.open(link)
        self.expect_texts(FIGURES, *at_end)
        self.click("#route-clear")
        self.expect_view(route=None, time=None)
        self.expect_texts(FIGURES)

    def test_a_file_is_played_and_followed_to_its_map(self):
        self.serve(fragment="#map=cellar&panel=route&range=12")
        self.choose("#route-speed", "16")
        self.find("#route-file").send_keys(str(WALK))
        self.expect_end_of(WALK, "10.5", 12)
        self.expect_texts("#map-name", "harbour")

    def test_the_servers_route(self):
        self.serve("--route", WALK, fragment="#panel=route&range=12")
        self.choose("#route-speed", "16")
        self.click("#route-served")
        self.expect_end_of(WALK, "10.5", 12)

    def test_files_that_cannot_be_played(self):
        self.serve(fragment="#panel=route")
        self.find("#route-file").send_keys(str(self.folder / self.write("long.csv", "0,1,1\n" * 11000)))
        self.expect_words("#route-note", "long.csv is over 64 KiB")
        self.find("#route-file").send_keys(str(self.folder / self.write("bad.csv", "0,1,1\n1,2,north\n")))
        self.expect_words("#route-note", "north")
        self.assertEqual([error for error in self.console_errors() if "status of 400" not in error], [])
