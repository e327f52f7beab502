"""The folders that freeze.py has filled, one for each release."""

import shutil
from pathlib import Path

from harness import ProgramTest

RELEASES = sorted(path.parent for path in Path(__file__).resolve().parent.glob("*/promises.txt"))
assert RELEASES


class ReleaseTest(ProgramTest):
    def each_release(self):
        """Puts a copy of each in the working folder in turn."""
        for release in RELEASES:
            shutil.rmtree(self.folder)
            shutil.copytree(release, self.folder)
            yield release
