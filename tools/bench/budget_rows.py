"""What the streaming budget adds to a scan."""
from collections.abc import Iterator

from process import alternate, run
from result import Result
from workshop import Workshop, World

BUDGET = {"weights": {"*": {"memory": "1M"}}, "streaming": {"memory": "1G", "range": 1024}}


def streaming(shop: Workshop) -> Iterator[Result]:
    world = World("terrain", shop.side)
    target = shop.imported_with(world, BUDGET)

    def scan() -> float:
        options = ["--full", "--threads", 1, "--format", "json"]
        return run([shop.program, "scan", shop.copy_of(target), *options], 1, (0, 1)).seconds

    slow, fast = alternate(shop.runs, scan, lambda: shop.run_scan(world, 1).seconds)
    yield Result(f"`scan --full` of {world} with a streaming budget at range 1,024, against none, one thread",
                 f"{slow:.3f} s against {fast:.3f} s", slow / fast, "times as long")
