"""Rows for meshes, beside Recast. They need a C++ compiler and librecast-dev."""
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from process import Failure, Outcome, run
from result import MIB, Result
from workshop import Workshop

HERE = Path(__file__).parent
TRIANGLES = 1_000_000
TOLERANCE = 0.1


def note_peaks(process: int, peaks: dict[int, int]) -> None:
    try:
        for line in Path(f"/proc/{process}/status").read_text(encoding="utf-8").splitlines():
            if line.startswith("VmHWM:"):
                peaks[process] = int(line.split()[1]) * 1024
        for child in Path(f"/proc/{process}/task/{process}/children").read_text(encoding="utf-8").split():
            note_peaks(int(child), peaks)
    except (FileNotFoundError, ProcessLookupError):
        pass  # it has ended


def summed_peaks(command: Sequence[object]) -> int:
    """Of the program and the child in which assimp runs. wait4 would give only the greater."""
    peaks: dict[int, int] = {}
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as program:
        while program.poll() is None:
            note_peaks(program.pid, peaks)
            time.sleep(0.001)
    if program.returncode or len(peaks) != 2:
        raise Failure(f"exit status {program.returncode} and {len(peaks)} processes seen from: {command}")
    return sum(peaks.values())


def against_recast(shop: Workshop) -> Iterator[Result]:
    scene, arrays, peer = (shop.scratch / name for name in ("town.glb", "town.bin", "mesh_peer"))
    run([sys.executable, HERE / "mesh_scene.py", min(TRIANGLES, shop.side ** 2 // 256), scene, arrays])
    run(["c++", "-O2", HERE / "mesh_peer.cpp", "-o", peer, "-lRecast"])

    def audit(world: str) -> list[object]:
        return [shop.program, "audit", scene, "--db", shop.scratch / f"town-{world}.wsdb", "--threads", 1,
                "--format", "json"]

    ours: list[Outcome] = []
    theirs: list[Outcome] = []
    for turn in range(shop.runs):
        ours.append(run(audit(str(turn)), processors=1))
        theirs.append(run([peer, arrays], processors=1))

    answer = json.loads(theirs[0].output)
    walkable = json.loads(ours[0].output)["maps"][0]["walkableTiles"]
    if abs(walkable / answer["walkable"] - 1) > TOLERANCE:
        raise Failure(f"worldscan found {walkable} walkable tiles, and Recast {answer['walkable']}")
    subject = f"`audit` of {answer['triangles']:,} triangles"
    seconds = statistics.median(outcome.seconds for outcome in ours)
    peers = statistics.median(json.loads(outcome.output)["seconds"] for outcome in theirs)
    yield Result(f"{subject}, one thread, against Recast from rasterising to regions",
                 f"{seconds:.2f} s against {peers:.2f} s", seconds / peers, "times as long", at_most=1)
    peak, peers = summed_peaks(audit("memory")), min(outcome.peak_bytes for outcome in theirs)
    yield Result(f"Peak memory of {subject}, against Recast",
                 f"{peak / MIB:.0f} MiB against {peers / MIB:.0f} MiB", peak / peers, "times as much",
                 at_most=1)
    yield Result("Its walkable tiles, against Recast's", f"{walkable:,} against {answer['walkable']:,}",
                 walkable / answer["walkable"], "times as many")
