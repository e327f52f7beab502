"""All that a release has named is still there."""

from harness import KIT
from promises import promises_of
from releases import ReleaseTest


class Names(ReleaseTest):
    def test_the_list_has_only_grown(self):
        self.audit_into_world(KIT)
        today = set(promises_of(self.folder / "w.wsdb"))
        for release in self.each_release():
            promised = self.read("promises.txt").decode().splitlines()
            self.assertEqual([line for line in promised if line not in today], [], release.name)
