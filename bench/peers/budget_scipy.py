"""Steps a walk's chain with SciPy's sparse matrices, until it reaches the quantile. Only the stepping is timed."""
import json
import sys
import time

import numpy as np
from scipy.sparse import csr_matrix

job = json.load(sys.stdin)
rows, start, target = job["rows"], tuple(job["start"]), tuple(job["target"])
free = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."}

# A state is a cell and the cell before it. A random walk forgets that one, which gives it the smaller chain.
states, number, entries = [(start, None)], {(start, None): 0}, []
for source, (cell, before) in enumerate(states):
    x, y = cell
    around = [near for near in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if near in free]
    onward = [near for near in around if near != before] or around
    for near in onward:
        if near == target:
            continue
        state = (near, cell if job["policy"] == "no-step-back" else None)
        if state not in number:
            number[state] = len(states)
            states.append(state)
        entries.append((1 / len(onward), number[state], source))
chances, into, out_of = zip(*entries)
matrix = csr_matrix((chances, (into, out_of)), shape=(len(states), len(states)))

began = time.perf_counter()
mass, steps = np.zeros(len(states)), 0
mass[0] = 1
while mass.sum() > 1 - job["confidence"]:
    mass = matrix @ mass
    steps += 1
json.dump({"steps": steps, "seconds": time.perf_counter() - began}, sys.stdout)
