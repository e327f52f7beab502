"""Rows for `serve`."""
import http.client
import random
import re
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Optional
from urllib.parse import urlsplit

from process import Failure
from result import MIB, Result
from workshop import Workshop, World

CLIENTS = 32
VISITS = 12  # by each client
IMAGE_SIDE = 256
NEAREST_ZOOM = 6
OVERLAYS = "unreachable,trapped,occlusion,reuse,grid"


class Server(NamedTuple):
    pid: int
    port: Optional[int]
    side: int

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port)

    def zooms(self) -> range:
        """From the one at which the whole world is one image."""
        return range(IMAGE_SIDE.bit_length() - self.side.bit_length(), NEAREST_ZOOM + 1)

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text(encoding="utf-8")
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024


@contextmanager
def serving(shop: Workshop, world: World) -> Iterator[Server]:
    command = [str(shop.program), "serve", str(shop.scanned(world)), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout
            url = child.stdout.readline().strip()
            if not url:
                raise Failure(f"no URL from: {' '.join(command)}")
            yield Server(child.pid, urlsplit(url).port, world.side)
        finally:
            child.send_signal(signal.SIGINT)


def fetch(connection: http.client.HTTPConnection, target: str, body: Optional[str] = None) -> float:
    """The seconds that the answer takes."""
    began = time.perf_counter()
    connection.request("POST" if body else "GET", target, body)
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        raise Failure(f"status {response.status} from {target}: {answer!r}")
    return time.perf_counter() - began


def image_at(zoom: int, x: float, y: float) -> str:
    column, row = (int(tile * 2.0 ** zoom / IMAGE_SIDE) for tile in (x, y))
    return f"/api/image?zoom={zoom}&x={column}&y={row}&overlays={OVERLAYS}"


def browse(server: Server, client: int) -> int:
    """Asks for what the page does, at random places and zooms. Returns the number of requests."""
    seeded = random.Random(client)
    targets = ["/api/world", "/api/map", "/api/query?limit=1000", "/api/query?cells&limit=1000"]
    for _ in range(VISITS):
        x, y = seeded.randrange(server.side), seeded.randrange(server.side)
        box = f"box={x},{y},{x + 500},{y + 500}"
        targets += [image_at(seeded.choice(server.zooms()), x, y) for _ in range(4)]
        targets += ["/api/status", f"/api/query?{box}", f"/api/query?tiles&{box}", f"/api/places?{box}",
                    f"/api/query?at={x},{y}", f"/api/why?at={x},{y}"]
    seeded.shuffle(targets)
    with closing(server.connect()) as connection:
        if client % 8 == 0:
            fetch(connection, "/api/route?range=512", f"0,0,0\n60,{server.side / 4},{server.side / 4}\n")
        for target in targets:
            fetch(connection, target)
    return len(targets)


def serve_memory(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.huge_side)
    with serving(shop, world) as server, ThreadPoolExecutor(CLIENTS) as pool:
        began = time.perf_counter()
        requests = sum(pool.map(browse, [server] * CLIENTS, range(CLIENTS)))
        yield Result(f"Peak memory of `serve`, {CLIENTS} clients, {world}",
                     f"{requests:,} images and queries, and {CLIENTS // 8} routes, "
                     f"in {time.perf_counter() - began:.0f} s", server.peak_bytes() / MIB, "MiB", at_most=128)


def image_seconds(server: Server, zoom: int, runs: int) -> float:
    """The median over random places. A zoom that is farther than the whole world needs shows all of it."""
    seeded = random.Random(zoom)
    zoom = max(zoom, server.zooms()[0])
    with closing(server.connect()) as connection:
        return statistics.median(fetch(connection, image_at(zoom, seeded.randrange(server.side),
                                                            seeded.randrange(server.side)))
                                 for _ in range(5 * runs))


def serve_images(shop: Workshop) -> Iterator[Result]:
    huge, small = World("terrain", shop.huge_side), World("terrain", shop.huge_side // 8)
    with serving(shop, huge) as first, serving(shop, small) as second:
        times = {zoom: (image_seconds(first, zoom, shop.runs), image_seconds(second, zoom, shop.runs))
                 for zoom in first.zooms()}
    worst = max(times, key=lambda zoom: times[zoom][0] / times[zoom][1])
    slowest = max(times, key=lambda zoom: times[zoom][0])
    ours, theirs = times[worst]
    yield Result(f"An image of `serve` at its worst zoom, {huge} against {small.side:,}²",
                 f"{ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms at zoom {worst}; the slowest, zoom "
                 f"{slowest}, takes {times[slowest][0] * 1e3:.0f} ms",
                 ours / theirs, "times as long", at_most=3)
