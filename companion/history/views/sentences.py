"""Moves, corrections and results in words, in the language of the screen that asks."""

from collections.abc import Mapping

from companion.errors import BadInput
from companion.games.core import Json
from companion.games.scoring import own_sum
from companion.history.log.events import Event
from companion.history.log.ledger import Ledger
from companion.history.log.rounds import Round, Step
from companion.history.log.standings import End
from companion.history.log.tallies import Tally
from companion.history.storage.players import Player
from companion.history.views import labels
from companion.language import tr, translated, trn


class Wording:
    def __init__(self, ledger: Ledger, people: Mapping[str, Player]) -> None:
        self._ledger, self._rules, self._people = ledger, ledger.game.rules, people

    def name(self, round_: Round, seat: int) -> str:
        if seat < len(round_.players):
            return self._people[round_.players[int(seat)]].name
        return tr("Seat {n}", n=seat + 1)

    def move(self, round_: Round, move: Json, name: str | None = None) -> str:
        try:
            did = self._rules.describe(self._rules.read_move(move, round_.deal))
        except BadInput:  # the round has been dealt again since, to other seats
            did = tr("played")
        return f"{name or self.name(round_, move['seat'])} {did}"

    def step(self, round_: Round, step: Step) -> str:
        if step.patch is None:
            return self.move(round_, step.move)
        patch, names = step.patch, [self.name(round_, seat) for seat in range(self._ledger.game.seats[-1])]
        if (patch.get("stuck") or "winner" in patch) and patch.get("winner") is None:
            return tr("The round ended unscored")
        parts = [tr("{name} went out", name=names[int(patch["winner"])])] if "winner" in patch else []
        parts += [tr("time was called")] * bool(patch.get("time"))
        if "away" in patch:
            present = [name for seat, name in enumerate(names[: len(round_.players)]) if seat not in patch["away"]]
            parts.append(tr("{names} play on", names=labels.together(present)))
        if "turn" in patch:
            parts.append(tr("the turn went to {name}", name=names[int(patch["turn"])]))
        for seat, count in enumerate(patch.get("left", ())):
            if count is not None and seat != patch.get("winner"):
                parts.append(tr("{name} has {n} left", name=names[seat], n=count))
        said = "; ".join(parts + self._rules.describe_patch(patch, names)) or tr("the round was under way")
        return said if said.startswith(tuple(names)) else said[0].upper() + said[1:]

    def working(self, round_: Round, tally: Tally) -> str:
        """The arithmetic. When the lowest total wins, each side has its own sum, so it says whose."""
        if tally.written or not (tally.lowest_wins and tally.winners):
            return translated(tally.working)
        teams = round_.setup.get("teams") and self._rules.choices(len(round_.players))["teams"]
        return "; ".join(
            f"{labels.together([self.name(round_, seat) for seat in side])}: "
            + own_sum(sum(tally.left[seat] for seat in side), points)
            for side in teams or [[seat] for seat in range(len(round_.players))]
            if (points := tally.points[side[0]])
        )

    def recount(self, round_: Round, tally: Tally) -> str:
        return " ".join(
            tr("{name} had {n}, not {reckoned}.", name=self.name(round_, seat), n=left, reckoned=reckoned)
            for seat, (left, reckoned) in enumerate(zip(tally.left, tally.reckoned, strict=False))
            if left != reckoned
        )

    def why_won(self) -> str:
        """Said when the last round and the totals do not show it."""
        ledger, standing = self._ledger, self._ledger.standings()
        decisive, totals, winners = standing.decisive_round, standing.race[-1], ledger.winners
        if not winners:
            return ""
        if decisive and any(later.played for later in ledger.rounds[decisive:]):
            return tr("The match was decided in round {n}. The rounds after it do not change who won.", n=decisive)
        best = (min if standing.lowest_wins else max)(totals.values())
        if any(totals[winner] != best for winner in winners):
            if standing.end is End.AS_WRITTEN:
                return tr("The winner is as it was written down.")
            if standing.lowest_wins:
                return tr("The lowest total wins, among those who played the most rounds.")
        if standing.lowest_wins:
            return tr("The lowest total wins.")
        if standing.end is End.ROUNDS:
            return trn(
                "{n} round was played, and the highest total wins.",
                "{n} rounds were played, and the highest total wins.",
                sum(bool(round_.scorers) for round_ in ledger.rounds),
            )
        return "" if best >= ledger.target > 0 or standing.end is End.TARGET else tr("The highest total wins.")

    def act(self, act: int) -> str:
        """What people did, in a few words."""
        ledger = self._ledger
        events = [e for e in ledger.act(act) if not ledger.is_consequence(e) and e.data.get("how") != "withdrawn"]
        last = {event.kind: event for event in events}
        if revisited := last.get("undo") or last.get("redo"):
            what = self.act(revisited.data["act"])
            return tr("Undid: {what}", what=what) if "undo" in last else tr("Redid: {what}", what=what)
        if "pause" in last:
            return tr("Paused") if last["pause"].data["paused"] else tr("Played on")
        if "finish" in last:
            return tr("Ended the match")
        if "seating" in last:
            return tr("Seated {names}", names=self._listed(last["seating"]))
        number = events[0].data["round"]
        if (deal := last.get("deal")) and not ("step" in last and "final" in last["step"].data):
            if ledger.is_renaming(deal.id):
                return tr("Gave round {n} to {names}", n=number, names=self._listed(deal))
            return tr("Dealt round {n}", n=deal.data["round"])
        if number > len(ledger.rounds):
            return tr("A change to round {n}", n=number)
        round_ = ledger.rounds[number - 1]
        if events[0].kind == "tally":
            return tr("Wrote down the points of round {n}", n=number)
        return self._round_act(round_, {kind: round_.as_seated_now(event) for kind, event in last.items()})

    def _listed(self, event: Event) -> str:
        return ", ".join(self._people[player].name for player in event.data["players"])

    def _round_act(self, round_: Round, last: dict[str, Json]) -> str:
        def earlier(event: int) -> Json:
            return round_.as_seated_now(self._ledger.events[event - 1])

        step, how = last.get("step", {}), last.get("close", {}).get("how")
        if "foul" in last and "retract" not in last:
            return tr("Foul: {move}", move=self.move(round_, last["foul"]["move"]))
        if how == "answered":
            asked = earlier(last["close"]["event"])
            question, answer = map(translated, (asked["text"], asked["options"][last["close"]["option"]]["label"]))
            return tr("Answered “{question}” with “{answer}”", question=question, answer=answer)
        # The next move closes an open foul by itself, and that is no ruling.
        if how and (not step or "standing" in step or how == "dismissed" or "retract" in last):
            move = self.move(round_, earlier(last["close"]["event"])["move"])
            if how == "taken_back":
                return tr("Took a foul back: {move}", move=move)
            return (
                tr("Let a foul stand: {move}", move=move)
                if how == "stood"
                else tr("Dismissed a foul: {move}", move=move)
            )
        new = self.step(round_, Step(step.get("move"), step.get("patch"))) if step else ""
        if "retract" in last:
            gone = earlier(last["retract"]["steps"][0])
            old = self.step(round_, Step(gone.get("move"), gone.get("patch")))
            return tr("Changed “{old}” to “{new}”", old=old, new=new) if new else tr("Removed: {old}", old=old)
        return (
            tr("Added a missed move: {new}", new=new)
            if "before" in step and "move" in step
            else new or tr("A correction")
        )
