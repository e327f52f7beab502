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


def peak_so_far(process: int) -> int:
    """0 once it has ended."""
    try:
        status = Path(f"/proc/{process}/status").read_text(encoding="utf-8")
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(int(line.split()[1]) * 1024 for line in status.splitlines() if line.startswith("VmHWM:"))


def peak_with_child(command: Sequence[object]) -> int:
    """The peak of the child in which assimp runs, plus the program's own until that child has ended."""
    child_peak = together = 0
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as program:
        children = Path(f"/proc/{program.pid}/task/{program.pid}/children")
        while not together and program.poll() is None:
            now = sum(peak_so_far(int(child)) for child in children.read_text(encoding="utf-8").split())
            child_peak = max(child_peak, now)
            if child_peak and not now:
                together = child_peak + peak_so_far(program.pid)
            time.sleep(0.001)
    if program.returncode or not together:
        raise Failure(f"exit status {program.returncode}, or no child seen, from: {command}")
    return together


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
    # wait4 gives only the greater of the two processes' peaks.
    peak = max(peak_with_child(audit("memory")), *(outcome.peak_bytes for outcome in ours))
    peers = min(outcome.peak_bytes for outcome in theirs)
    yield Result(f"Peak memory of {subject}, against Recast",
                 f"{peak / MIB:.0f} MiB against {peers / MIB:.0f} MiB", peak / peers, "times as much",
                 at_most=1)
    yield Result("Its walkable tiles, against Recast's", f"{walkable:,} against {answer['walkable']:,}",
                 walkable / answer["walkable"], "times as many")
