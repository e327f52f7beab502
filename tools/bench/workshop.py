"""The worlds of one benchmark run, and the commands that are measured on them."""
import json
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Optional

import pgm
from process import Failure, Outcome, flush, run

PEER = Path(__file__).with_name("peer.py")


class World(NamedTuple):
    kind: str
    side: int
    camera_rule: Optional[str] = None  # instead of that of the rules file
    cut_from: Optional[int] = None  # the side of the world whose top left corner this is

    def __str__(self) -> str:
        return f"{self.side:,}² {self.kind}"


class Counts(NamedTuple):
    regions: int
    walkable: int
    largest: int


@dataclass
class Workshop:
    program: Path
    generator: Path
    rules: Path
    cache: Path  # images, kept from run to run
    scratch: Path  # world files, which depend on the program
    side: int
    huge_side: int
    runs: int
    mana_world: Optional[Path] = None
    peer_counts: dict[Path, Counts] = field(default_factory=dict)
    agreed: dict[str, Counts] = field(default_factory=dict)

    def image(self, world: World) -> Path:
        origin = f"-of-{world.cut_from}" if world.cut_from else ""
        path = self.cache / f"{world.kind}-{world.side}{origin}.pgm"
        if not path.exists():
            unfinished = path.with_suffix(".unfinished.pgm")
            if world.cut_from:
                pgm.crop(self.image(World(world.kind, world.cut_from)), world.side, unfinished)
            else:
                run([self.generator, world.kind, world.side, unfinished])
            flush(unfinished)
            unfinished.rename(path)
        return path

    def file(self, world: World, ending: str) -> Path:
        return self.scratch / f"{self.image(world).stem}-{world.camera_rule or 'plain'}.{ending}"

    def plain_rules(self) -> Any:
        return json.loads(self.rules.read_text(encoding="utf-8"))

    def rules_with(self, extra: Mapping[str, object], path: Path) -> Path:
        path.write_text(json.dumps({**self.plain_rules(), **extra}), encoding="utf-8")
        return path

    def rules_for(self, world: World) -> Path:
        if not world.camera_rule:
            return self.rules
        return self.rules_with({"camera": {"rule": world.camera_rule}}, self.file(world, "json"))

    def imported_with(self, world: World, extra: Mapping[str, object]) -> Path:
        """A new world file under further rules, which may name files in `scratch`. It replaces the last."""
        rules, target = self.rules_with(extra, self.file(world, "extra.json")), self.file(world, "extra.wsdb")
        target.unlink(missing_ok=True)
        run([self.program, "import", self.image(world), "--db", target, "--rules", rules])
        return target

    def run_import(self, world: World, processors: Optional[int] = None) -> Outcome:
        """Into a new world file."""
        target = self.file(world, "imported.wsdb")
        target.unlink(missing_ok=True)
        options = ["--db", target, "--rules", self.rules_for(world)]
        return run([self.program, "import", self.image(world), *options], processors)

    def unscanned(self, world: World) -> Path:
        path = self.file(world, "imported.wsdb")
        if not path.exists():
            self.run_import(world)
        return path

    def copy_of(self, source: Path) -> Path:
        """For a row that changes its world."""
        target = source.with_suffix(".copy.wsdb")
        shutil.copyfile(source, target)
        flush(target)
        return target

    def module(self, walkable: bool) -> str:
        """The first of the rules' modules that is, or is not, walkable."""
        modules = self.plain_rules()["modules"]
        return str(next(module["id"] for module in modules if module["walkable"] == walkable))

    def run_scan(self, world: World, threads: Optional[int] = None) -> Outcome:
        """`scan --full` of a copy that was never scanned, on as many processors as threads."""
        target = self.file(world, "scanned.wsdb")
        shutil.copyfile(self.unscanned(world), target)
        flush(target)
        options = ["--threads", threads] if threads else []
        outcome = run([self.program, "scan", target, "--full", "--format", "json", *options], threads, (0, 1))
        self.check_agreement(world, outcome.output)
        return outcome

    def scanned(self, world: World) -> Path:
        path = self.file(world, "scanned.wsdb")
        if not path.exists():
            self.run_scan(world)
        return path

    def run_peer(self, world: World) -> float:
        """The seconds that OpenCV's labelling takes on one processor. It does a huge world in bands."""
        image = self.image(world)
        band_rows = self.side ** 2 // world.side if world.side > self.side else 0
        outcome = run([sys.executable, PEER, image, self.rules, "--band-rows", band_rows], processors=1)
        answer = json.loads(outcome.output)
        self.peer_counts[image] = Counts(answer["regions"], answer["walkable"], answer["largest"])
        return float(answer["seconds"])

    def check_agreement(self, world: World, report: bytes) -> None:
        """These worlds have no entrance, so what is reachable is the largest region."""
        figures = json.loads(report)["maps"][0]
        ours = Counts(figures["regions"], figures["walkableTiles"], figures["reachableTiles"])
        if self.image(world) not in self.peer_counts:
            self.run_peer(world)
        theirs = self.peer_counts[self.image(world)]
        if ours != theirs:
            raise Failure(f"on {world}, worldscan found {ours}, and OpenCV {theirs}")
        self.agreed[str(world)] = ours
