"""Finds a closed tour with OR-Tools' CP-SAT, or prints `none`. Usage: cp_sat.py GRAPH.col SEED"""

import sys
from pathlib import Path

from ortools.sat.python import cp_model


def main() -> None:
    rows = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
    vertex_count = int(rows[0][2])
    edges = [(int(a), int(b)) for _, a, b in rows[1:]]
    # The circuit constraint knows only the vertices that have an edge.
    if vertex_count < 3 or len({end for edge in edges for end in edge}) < vertex_count:
        print("none")
        return

    model = cp_model.CpModel()
    arcs = [(a, b, model.new_bool_var("")) for edge in edges for a, b in (edge, edge[::-1])]
    model.add_circuit(arcs)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = int(sys.argv[2])
    status = solver.solve(model)

    if status == cp_model.INFEASIBLE:
        print("none")
    elif status == cp_model.OPTIMAL:
        successor = {a: b for a, b, is_taken in arcs if solver.boolean_value(is_taken)}
        tour = [1]
        while len(tour) < vertex_count:
            tour.append(successor[tour[-1]])
        print(*tour)


main()
