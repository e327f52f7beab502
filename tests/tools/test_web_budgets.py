"""The web map in a browser: the budgets' layers, their findings and the inspector."""

from browser import PageTest
from showrooms import RAMP, STREAMING, VIEW, showrooms

CAMERA = "#camera=32,4,3"


class Budgets(PageTest):
    def audit(self, **rules):
        self.audit_into_world(self.write("k.json", showrooms(**rules)), "--cell", 8)

    def expect_colour(self, x, y, colour):
        self.expect(lambda: self.colour_of(x, y), [*colour, 255])

    def test_one_budget_is_shown_at_a_time_with_its_amounts(self):
        self.audit(view=VIEW, streaming={**STREAMING, "memory": "8M"})
        self.serve(fragment=CAMERA)
        self.expect_texts(".scale li", "Planes in view",
                          "≤ 1", "≤ 2", "≤ 3", "≤ 4", "over budget: > 4", "> 8")
        self.expect_colour(26, 6, RAMP[3])
        self.click("#overlays label", "Streaming budget")
        self.expect_texts(".scale .title", "Memory to load")
        self.expect_words(".scale li", "over budget: > 8.0 MiB")
        self.expect_colour(26, 6, RAMP[1])

    def test_a_map_is_not_asked_for_a_budget_that_it_lacks(self):
        self.audit(streaming=STREAMING)
        self.serve(fragment=CAMERA + "&layers=view,streaming")
        self.expect_colour(26, 6, RAMP[3])
        self.assertNotIn("View budget", self.texts("#overlays label"))

    def test_findings_show_their_layer_heading_and_modules(self):
        self.audit(view=VIEW, streaming=STREAMING)
        self.serve(fragment=CAMERA)
        self.click("#findings-list .entry", "Streaming budget")
        self.expect_texts(".scale .title", "Memory to load")
        self.expect_words(".chosen .figure", "9.0 MiB of 4.0 MiB")
        self.expect_words(".chosen .share", "1.0 MiB · 1 placed")
        self.click("#findings-list .entry", "View budget")
        self.expect_texts(".scale .title", "Planes in view")
        self.expect_words(".chosen .figure", "Looking east (90°)")
        self.expect(lambda: len(self.texts(".heading-arrow")), 1)
        self.expect(lambda: self.find(".first-person").get_property("naturalWidth"), 640)

    def test_a_tile_shows_the_nearest_sample_and_its_cells_memory(self):
        self.audit(view=VIEW, streaming=STREAMING)
        self.serve(fragment=CAMERA + "&tile=34,6")
        self.expect_texts(".budgets .aside", "5 of 4", "5.0 MiB of 4.0 MiB")
        self.click(".budgets .entry", "At 36, 4, 0")
        self.expect_texts("#inspector-title", "Tile 36, 4")
