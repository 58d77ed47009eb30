"""The benchmark's jobs, written for dyce and icepool.

Reads one job as JSON on standard input. Each program works out each creature's chances and the
distribution of each count, and prints those with its median time in milliseconds.
"""

import json
import statistics
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from itertools import accumulate
from operator import add
from typing import Any

import icepool  # type: ignore[import-untyped]
from dyce import H
from dyce.h import aggregate_weighted

Job = dict[str, Any]
Weights = Mapping[int, int]
Chances = dict[int, float]
# For each creature the chance of each outcome, and for each tally the chance of each count.
Figures = tuple[list[list[float]], dict[str, Chances]]
# What a target costs, and the faces of a d20 that leave it frozen, turned and destroyed.
Target = tuple[int, tuple[int, int, int]]

TALLIES = {"affected": (1, 1, 1), "frozen": (1, 0, 0), "turned": (0, 1, 0), "destroyed": (0, 0, 1)}
# A state is one integer, `power * COUNTS + count`, which is quicker to hash than a pair.
COUNTS = 1 << 14


def chances(weights: Weights) -> Chances:
    total = sum(weights.values())
    return {count: weight / total for count, weight in weights.items()}


def targets(job: Job) -> list[Target]:
    """The creatures that can be affected, in the order tried."""
    level, bonus = job["level"], (job["charisma"] - 10) // 2
    found = []
    for hd, resistance, charisma, distance in job["undead"]:
        cost = hd + resistance + (2 if resistance >= 4 else 0)
        needed = 10 + cost + (charisma - 10) // 2 - level - bonus
        held, routed = max(0, min(20, 21 - needed)), max(0, min(20, 16 - needed))
        faces = (0, 0, 20) if 2 * cost <= level else (held - routed, routed, 0)
        if distance <= 60:
            found.append((distance, cost, faces))
    found.sort(key=lambda target: target[:2])
    return [(cost, faces) for _, cost, faces in found]


def changes(target: Target, tally: str) -> dict[int, int]:
    """What a target can take off a state, with the number of faces that do so."""
    cost, faces = target
    counted = sum(number * counts for number, counts in zip(faces, TALLIES[tally], strict=True))
    found = {cost * COUNTS - 1: counted, cost * COUNTS: sum(faces) - counted, 0: 20 - sum(faces)}
    return {change: number for change, number in found.items() if number}


def advance(price: int, state: int, change: int) -> int:
    return state - change if state >= price else state


def outcomes(states: Weights, total: int, target: Target) -> list[float]:
    price = target[0] * COUNTS
    tried = sum(weight for state, weight in states.items() if state >= price) / total
    return [tried * faces / 20 for faces in target[1]]


def check_dyce(job: Job, *, prune: bool = False) -> Figures:
    """One pass over the budget for each tally.

    With `prune`, a state that can pay for no later target is set aside, and a pass ends when none
    is left. That takes knowledge of this one rule, which rebuke is not given.
    """
    order, creatures, counts = targets(job), [], {}
    die = cache(lambda target, tally: H(changes(target, tally)).lowest_terms())
    cheapest = list(accumulate((cost * COUNTS for cost, _ in reversed(order)), min))[::-1]
    for tally in TALLIES:
        states: H[int] = H({3 * job["level"] * COUNTS: 1})
        parked: list[tuple[int, int, int]] = []
        total = 1
        for target, least in zip(order, cheapest, strict=True):
            if prune and min(states) < least:
                parked += [(s, weight, total) for s, weight in states.items() if s < least]
                states = H({s: weight for s, weight in states.items() if s >= least})
                if not states:
                    break
            if tally == "affected":
                creatures.append(outcomes(states, total, target))
            states = states.apply(partial(advance, target[0] * COUNTS), die(target, tally))
            total *= die(target, tally).total
        parked += [(s, weight, total) for s, weight in states.items()]
        ends = ((s % COUNTS, weight * (total // then)) for s, weight, then in parked)
        counts[tally] = chances(aggregate_weighted(ends))
    return creatures, counts


def check_icepool(job: Job) -> Figures:
    order, creatures, counts = targets(job), [], {}
    die = cache(lambda target, tally: icepool.Die(changes(target, tally)).simplify())
    for tally in TALLIES:
        states = icepool.Die([3 * job["level"] * COUNTS])
        for target in order:
            if tally == "affected":
                creatures.append(outcomes(states, states.denominator(), target))
            step = partial(advance, target[0] * COUNTS)
            states = icepool.map(step, states, die(target, tally), star=False)
        counts[tally] = chances(states % COUNTS)
    return creatures, counts


def saves(job: Job, die: Callable[[Weights], Any]) -> Figures:
    """Like creatures are rolled together, with the library's `count @ die`."""
    failing = [max(0, min(20, job["dc"] - 1 - bonus)) for bonus in job["saves"]]
    kinds = (count @ die({1: faces, 0: 20 - faces}) for faces, count in Counter(failing).items())
    return [[faces / 20] for faces in failing], {"affected": chances(reduce(add, kinds))}


PROGRAMS: dict[str, dict[str, Callable[[Job], Figures]]] = {
    "check": {
        "dyce": check_dyce,
        "pruned": partial(check_dyce, prune=True),
        "icepool": check_icepool,
    },
    "saves": {
        "dyce": partial(saves, die=lambda weights: H(weights).lowest_terms()),
        "icepool": partial(saves, die=lambda weights: icepool.Die(weights).simplify()),
    },
}


def measure(program: Callable[[Job], Figures], job: Job) -> dict[str, Any]:
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        creatures, counts = program(job)
        times.append(time.perf_counter() - start)
    return {"ms": statistics.median(times) * 1e3, "mean": sum(map(sum, creatures)), **counts}


def main() -> None:
    warnings.simplefilter("ignore")
    job = json.load(sys.stdin)
    programs = PROGRAMS[job["rule"]].items()
    json.dump({name: measure(program, job) for name, program in programs}, sys.stdout)


if __name__ == "__main__":
    main()
