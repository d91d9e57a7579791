"""Holds what the referee reported against a round's truth."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from statistics import median
from typing import NamedTuple

from companion.simulation.script import Json

OUTCOME = ("winners", "left", "points")
CALLED_SECONDS = (-0.5, 10.0)  # from a foul's landing to a call that counts
CLEARS_SECONDS = 20.0  # of further play, by which a call on a packet must be gone
EARLY_SECONDS = 6.0  # a call may come this long before the last tile of a set that is laid one by one


class Score(NamedTuple):
    exact: bool
    unsure: bool
    stuck: bool
    plain_fouls: int
    delays: list[float]  # of the plain fouls that were called with their code and seat
    missed: list[Json]
    false_alarms: list[Json]
    questions: int
    moves: int
    wrong_moves: int


def score(truth: Json, report: Json) -> Score:
    alarms, delays, missed = list(report["fouls"]), [], []
    for foul in truth["fouls"]:
        early = EARLY_SECONDS if len(foul.get("tiles", ())) > 1 else -CALLED_SECONDS[0]
        near = [a for a in alarms if a["seat"] == foul["seat"] and -early <= a["t"] - foul["t"] <= CALLED_SECONDS[1]]
        right = next((alarm for alarm in near if alarm["code"] == foul["code"]), None)
        if near:  # the right player under another code is not called, and not falsely accused either
            alarms.remove(right or near[0])
        if foul["plain"] and right:
            delays.append(max(0.0, right["t"] - foul["t"]))
        elif foul["plain"]:
            missed.append(foul)
    return Score(
        exact=all(report[key] == truth[key] for key in OUTCOME),
        unsure=bool(report.get("unsure")),
        stuck=not report["winners"],
        plain_fouls=len(delays) + len(missed),
        delays=delays,
        missed=missed,
        false_alarms=[alarm for alarm in alarms if not _on_a_packet(alarm, truth, report)],
        questions=len(report["questions"]),
        moves=len(truth["moves"]),
        wrong_moves=sum(max(len(wanted), len(got)) for wanted, got in differences(truth, report)),
    )


def _on_a_packet(alarm: Json, truth: Json, report: Json) -> bool:
    """A call on a one-touch packet is no false alarm if it cleared itself, or if the round ended on it."""
    played_on = any(move["t"] > alarm["t"] + CLEARS_SECONDS for move in report["moves"])
    if alarm["code"] != "out_of_sequence" or alarm["status"] == "stood" or (alarm["status"] == "open" and played_on):
        return False
    return any(
        CALLED_SECONDS[0] <= alarm["t"] - packet["t"] <= CALLED_SECONDS[1] for packet in truth.get("packets", ())
    )


def differences(truth: Json, report: Json) -> list[tuple[list[Json], list[Json]]]:
    """The stretches in which the true moves and the reported ones differ. Passes are left out."""
    wanted = truth["moves"]
    got = [move for move in report["moves"] if move.get("tiles") != [] and not move.get("pass")]
    found = []
    for _, a, b, c, d in SequenceMatcher(None, [*map(route, wanted)], [*map(route, got)], False).get_opcodes():
        if b - a != d - c:
            found.append((wanted[a:b], got[c:d]))
        else:
            found += [
                ([one], [other]) for one, other in zip(wanted[a:b], got[c:d], strict=True) if not _same(one, other)
            ]
    return found


def route(move: Json) -> tuple[object, ...]:
    if "tiles" in move:
        return move["seat"], *sorted(map(str, move["tiles"]))
    return move["seat"], move["from"].rstrip("0123456789"), move["to"].rstrip("0123456789")


def _same(wanted: Json, got: Json) -> bool:
    return route(wanted) == route(got) and (wanted.get("hidden") or wanted.get("card") == got.get("card"))


class Figure(NamedTuple):
    name: str
    value: float
    text: str
    met: bool = True


def figures(scores: Sequence[Score]) -> list[Figure]:
    """The referee's marks, and some figures that have none."""
    rounds, delays = len(scores), [delay for one in scores for delay in one.delays]
    sound, marked = sum(s.exact or s.unsure for s in scores) / rounds, sum(s.unsure for s in scores) / rounds
    plain, exact = sum(s.plain_fouls for s in scores), sum(s.exact for s in scores) / rounds
    called = len(delays) / plain if plain else 1.0
    alarms, asked = sum(len(s.false_alarms) for s in scores) / rounds, sum(s.questions for s in scores) / rounds
    stuck, moves = sum(s.stuck for s in scores), sum(s.moves for s in scores)
    wrong, delay = sum(s.wrong_moves for s in scores) / moves, median(delays or [0.0])
    return [
        Figure("scored exactly or marked unsure", sound, f"{sound:.1%} (at least 99.6%)", sound >= 0.996),
        Figure("marked unsure", marked, f"{marked:.1%} (at most 8%)", marked <= 0.08),
        Figure("plain fouls called", called, f"{called:.1%} of {plain} (at least 96%)", called >= 0.96),
        Figure("false alarms a round", alarms, f"{alarms:.3f} (at most 0.03)", alarms <= 0.03),
        Figure("questions a round", asked, f"{asked:.2f} (at most 3)", asked <= 3),
        Figure("rounds stuck", stuck, f"{stuck} (none)", not stuck),
        Figure("scored exactly", exact, f"{exact:.1%}"),
        Figure("wrong moves", wrong, f"{wrong:.2%} of {moves}"),
        Figure("median time to a call", delay, f"{delay:.1f} s"),
    ]
