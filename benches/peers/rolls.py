"""The rules in `benches/rules`, written for icepool.

Reads a rule's name, a level and each creature's Hit Dice as JSON on standard input. Prints what
`peers.py` does, with the mean damage. Like creatures share their work wherever they can.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial, reduce
from operator import add
from typing import Any

import icepool  # type: ignore[import-untyped]
from icepool import d4, d6, d8, d10, d12, d20

from peers import COUNTS, Figures, Job, chances, measure

Die = Any


def apart(job: Job, wins: Callable[[int], Die]) -> Figures:
    """For creatures that share nothing. `wins` is true or false, for some Hit Dice."""
    sizes: Counter[int] = Counter(job["hd"])
    kinds = {hd: wins(hd).simplify() for hd in sizes}
    affected = reduce(add, (count @ kinds[hd] for hd, count in sizes.items()))
    each = {hd: float(kind.mean()) for hd, kind in kinds.items()}
    return [[each[hd]] for hd in job["hd"]], {"affected": chances(affected)}


def opposed(job: Job) -> Figures:
    lead = d20 - d20
    return apart(job, lambda hd: lead > 2 * hd - job["level"])


def summed(job: Job) -> Figures:
    lead = d20 + d10 + d6 + d4 - d20 - d8
    return apart(job, lambda hd: lead > 3 * hd - job["level"])


def margin(job: Job) -> Figures:
    ours = job["level"] @ d6 + d20 - d20
    leads = {hd: ours - hd @ d8 for hd in set(job["hd"])}
    dealt = {hd: float(lead.clip(min_outcome=0).mean()) for hd, lead in leads.items()}
    creatures, counts = apart(job, lambda hd: leads[hd] > 0)
    return creatures, {**counts, "damage": {0: sum(dealt[hd] for hd in job["hd"])}}


def pay(state: int, price: int) -> int:
    return state - price * COUNTS + 1 if price and state >= price * COUNTS else state


def costs(job: Job) -> Figures:
    lead = d20 - d20
    # A lost roll has a price of 0.
    price = cache(lambda hd: (lead > 2 * hd - job["level"]).if_else(hd @ d4, 0).simplify())
    states = (job["level"] @ d6) * COUNTS
    creatures, before = [], 0.0
    for hd in job["hd"]:
        states = icepool.map(pay, states, price(hd), star=False)
        after = sum(state % COUNTS * weight for state, weight in states.items())
        creatures.append([after / states.denominator() - before])
        before = after / states.denominator()
    return creatures, {"affected": chances(states % COUNTS)}


def with_naturals(needed: int, faith: int, spite: int) -> bool:
    return spite != 20 and (faith == 20 or faith - spite > needed)


def naturals(job: Job) -> Figures:
    def wins(hd: int) -> Die:
        return icepool.map(partial(with_naturals, 2 * hd - job["level"]), d20, d20)

    return apart(job, wins)


def best(job: Job) -> Figures:
    lead = icepool.highest(d12, d10, d8) - icepool.highest(d10, d6)
    return apart(job, lambda hd: lead > hd - job["level"] // 3)


def product(job: Job) -> Figures:
    lead = d10 * d8 - d12 * d6
    return apart(job, lambda hd: lead > 3 * hd - job["level"])


def pools(job: Job) -> Figures:
    faith = job["level"] @ (d10 >= 7)
    # A lucky die is worth half a success.
    doubled = 2 * faith + (d6 > 4)
    return apart(job, lambda hd: doubled > 2 * ((hd + 3) @ (d10 >= 6)))


def momentum(job: Job) -> Figures:
    spite = d20.highest(2)
    wins = cache(lambda lead: spite < lead)

    def step(hd: int, state: int) -> Die:
        faith, turned = divmod(state, COUNTS)
        return state + wins(faith + turned + job["level"] - hd)

    states = (2 @ d6) * COUNTS
    creatures, before = [], 0.0
    for hd in job["hd"]:
        states = states.map(partial(step, hd), star=False)
        after = sum(state % COUNTS * weight for state, weight in states.items())
        creatures.append([after / states.denominator() - before])
        before = after / states.denominator()
    return creatures, {"affected": chances(states % COUNTS)}


def main() -> None:
    job = json.load(sys.stdin)
    rules = (opposed, summed, margin, costs, naturals, best, product, pools, momentum)
    programs = {it.__name__: it for it in rules}
    json.dump(measure(programs[job["rule"]], job), sys.stdout)


if __name__ == "__main__":
    main()
