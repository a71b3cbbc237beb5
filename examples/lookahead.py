"""Warnsdorff's rule with a look ahead. Usage: lookahead.py GRAPH START SEED"""

import random
import sys
from pathlib import Path

free: dict[str, set[str]] = {}  # The unvisited neighbours of each vertex.
for a, b in map(str.split, Path(sys.argv[1]).read_text().splitlines()):
    free.setdefault(a, set()).add(b)
    free.setdefault(b, set()).add(a)
path, rng = [sys.argv[2]], random.Random(sys.argv[3])
while choices := sorted(free.get(path[-1], ())):
    for v in choices:
        free[v].remove(path[-1])
    path.append(min(choices, key=lambda v: (len(free[v]), sum(len(free[w]) for w in free[v]), rng.random())))
print(*path)
