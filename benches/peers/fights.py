"""The level check over several rounds, written for icepool and for the Storm model checker.

Reads the rounds, the power, and for each group in order its size, its cost and the faces of the
d20 that freeze one and that turn one. Prints, for each program, the time and the mean number
affected after the last round. Neither keeps a timer, as no turning wears off in so few rounds.
"""

import json
import sys
import tempfile
from functools import cache
from typing import Any

import icepool  # type: ignore[import-untyped]
import stormpy  # type: ignore[import-untyped]

from peers import Figures, Job, measure

Die = Any


def by_icepool(job: Job) -> Figures:
    groups = job["groups"]

    @cache
    def tried(at: int, count: int, room: int) -> Die:
        """How many of `count` are frozen and turned, if `room` of them can be paid for."""
        if count == 0 or room == 0:
            return icepool.Die([(0, 0)])
        _, _, freeze, turn = groups[at]

        def rest(first: tuple[int, int]) -> Die:
            others = tried(at, count - 1, room - sum(first))
            return others.map(lambda frozen, turned: (frozen + first[0], turned + first[1]))

        faces = {(0, 0): 20 - freeze - turn, (1, 0): freeze, (0, 1): turn}
        return icepool.Die(faces).map(rest, star=False)

    def meet(fight: Die, at: int) -> Die:
        cost = groups[at][1]

        def step(up: tuple[int, ...], power: int, held: int) -> Die:
            def after(frozen: int, turned: int) -> tuple[tuple[int, ...], int, int]:
                left = (*up[:at], up[at] - turned, *up[at + 1 :])
                return left, power - cost * (frozen + turned), held + frozen

            return tried(at, up[at], power // cost).map(after, star=True)

        return fight.map(step, star=True)

    sizes = tuple(group[0] for group in groups)
    fight = icepool.Die([(sizes, 0, 0)])
    for _ in range(job["rounds"]):
        fight = fight.map(lambda up, _power, _held: (up, job["power"], 0), star=True)
        for at in range(len(groups)):
            fight = meet(fight, at)
    affected = fight.map(lambda up, _power, held: sum(sizes) - sum(up) + held, star=True)
    return [[float(affected.mean())]], {}


def prism(job: Job) -> str:
    """The fight as a Markov chain, in which one step tries one creature."""
    groups, power, rounds = job["groups"], job["power"], job["rounds"]
    everyone, end = sum(group[0] for group in groups), len(groups)
    lines = [
        "dtmc module fight",
        f"now : [1..{rounds + 1}] init 1; turn : [0..{end}] init 0;",
        f"waiting : [0..{everyone}] init {groups[0][0]}; frozen : [0..{everyone}] init 0;",
        f"power : [0..{power}] init {power};",
        *(f"up{at} : [0..{size}] init {size};" for at, (size, *_) in enumerate(groups)),
    ]
    for at, (_, cost, freeze, turn) in enumerate(groups):
        pay = f" & (power'=power-{cost})"
        ways = [
            (20 - freeze - turn, ""),
            (freeze, f"{pay} & (frozen'=frozen+1)"),
            (turn, f"{pay} & (up{at}'=up{at}-1)"),
        ]
        rolled = " + ".join(f"{n}/20 : (waiting'=waiting-1){then}" for n, then in ways if n)
        can = f"waiting>0 & power>={cost}"
        following = f"(waiting'=up{at + 1})" if at + 1 < end else "(waiting'=0) & (power'=0)"
        lines.append(f"[] turn={at} & {can} -> {rolled};")
        lines.append(f"[] turn={at} & !({can}) -> (turn'={at + 1}) & {following};")
    afresh = f"(turn'=0) & (waiting'=up0) & (power'={power}) & (frozen'=0)"
    affected = f"{everyone}+frozen" + "".join(f"-up{at}" for at in range(end))
    lines += [
        f"[] turn={end} & now<{rounds} -> (now'=now+1) & {afresh};",
        f"[] turn={end} & now>={rounds} -> (now'={rounds + 1});",
        f"endmodule rewards turn={end} & now={rounds} : {affected}; endrewards",
    ]
    return "\n".join(lines)


def by_storm(job: Job) -> Figures:
    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write(prism(job))
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    asked = stormpy.parse_properties(f"R=? [F now={job['rounds'] + 1}]", program)
    chain = stormpy.build_model(program, asked)
    means = stormpy.model_checking(chain, asked[0])
    return [[means.get_value(chain.initial_states[0])]], {}


def main() -> None:
    job = json.load(sys.stdin)
    json.dump({"icepool": measure(by_icepool, job), "storm": measure(by_storm, job)}, sys.stdout)


if __name__ == "__main__":
    main()
