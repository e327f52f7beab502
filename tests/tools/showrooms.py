"""A kit whose budgets' figures are known: a row of walled rooms, each with one sample and of one cell."""

from harness import kit_of

SIDE = 8
MIB = 1 << 20
# The distinct floors of each room, all in sight to the east of its sample. The last room has no entrance.
FLOORS = [1, 2, 3, 4, 5, 8, 9, 9]
EXHIBITS = dict(zip([(6, 3), (6, 4), (6, 5), (7, 2), (7, 3), (7, 4), (7, 5), (7, 6)], "abcdefgh"))
VIEW = {"planes": 4, "stride": SIDE, "range": 16, "eyeHeight": 1}
STREAMING = {"memory": "4M", "range": 0}

RAMP = [(20, 80, 60), (42, 120, 86), (79, 160, 119), (134, 199, 160)]
OVER, FAR_OVER = (208, 28, 155), (255, 232, 251)


def tile_of(x, y):
    if x % SIDE == 0 or y == 0:
        return "#"
    letter = EXHIBITS.get((x % SIDE, y), ".")
    return letter if letter in "abcdefgh"[:FLOORS[x // SIDE] - 1] else "."


def showrooms(**rules):
    """Each floor takes 1 MiB and the walls nothing, so a room has as many MiB as planes."""
    rows = ["".join(tile_of(x, y) for x in range(SIDE * len(FLOORS))) for y in range(SIDE)]
    modules = [{"id": name, "walkable": True, "memory": MIB} for name in ["floor", *"abcdefgh"]]
    markers = [{"id": f"door {room}", "kind": "entrance", "map": "rooms", "at": [SIDE * room + 1, 1]}
               for room in range(len(FLOORS) - 1)]
    return kit_of({"id": "rooms", "rows": rows}, markers=markers,
                  modules=[*modules, {"id": "wall", "walkable": False, "blockHeight": 9}],
                  legend={".": "floor", "#": "wall", **{letter: letter for letter in "abcdefgh"}}, **rules)
