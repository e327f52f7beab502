"""One row of the benchmark's table."""
from typing import NamedTuple, Optional

MIB = 1 << 20


class Result(NamedTuple):
    measure: str
    detail: str
    value: float
    unit: str
    at_least: Optional[float] = None
    at_most: Optional[float] = None
