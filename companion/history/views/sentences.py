"""Moves, corrections and results in words, in the language of the screen that asks."""

from collections.abc import Mapping

from companion.errors import BadInput
from companion.games.core import Json
from companion.history.events import Event
from companion.history.ledger import Ledger
from companion.history.players import Player
from companion.history.rounds import Round, Step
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
        if patch.get("stuck") and "winner" not in patch:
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

    def why_won(self) -> str:
        """Said when the last round and the totals do not show it."""
        ledger, (_, decisive, winners) = self._ledger, self._ledger.standings()
        if decisive and any(later.played for later in ledger.rounds[decisive:]):
            return tr("The match was decided in round {n}. The rounds after it do not change who won.", n=decisive)
        if winners and ledger.rules_now.get("lowest_wins"):
            return tr("The lowest total wins.")
        totals = ledger.race()[-1]
        if any(totals[winner] < max(totals.values()) for winner in winners):
            return tr("The winner is as it was written down.")
        if decisive and max(totals.values()) < ledger.target:
            return trn(
                "{n} round was played, and the highest total wins.",
                "{n} rounds were played, and the highest total wins.",
                decisive,
            )
        return tr("The highest total wins.") if winners and not decisive else ""

    def act(self, act: int) -> str:
        """What people did, in a few words."""
        ledger = self._ledger
        last = {event.kind: event for event in ledger.act(act) if not ledger.is_consequence(event)}
        if revisited := last.get("undo") or last.get("redo"):
            what = self.act(revisited.data["act"])
            return tr("Undid: {what}", what=what) if "undo" in last else tr("Redid: {what}", what=what)
        if "pause" in last:
            return tr("Paused") if last["pause"].data["paused"] else tr("Played on")
        if "finish" in last:
            return tr("Ended the match")
        if "seating" in last:
            return tr("Seated {names}", names=self._listed(last["seating"]))
        number = next(iter(last.values())).data["round"]
        if deal := last.get("deal"):
            if ledger.is_renaming(deal.id):
                return tr("Gave round {n} to {names}", n=number, names=self._listed(deal))
            return tr("Dealt round {n}", n=deal.data["round"])
        if number > len(ledger.rounds):
            return tr("A change to round {n}", n=number)
        round_ = ledger.rounds[number - 1]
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
        if how not in (None, "withdrawn") and (
            not step or "standing" in step or how == "dismissed" or "retract" in last
        ):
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
