"""Short histories for tests."""

import io

from companion.history import Option, Step
from companion.history.exchange import importing
from fixtures.matches import pair


def bring(store, content):
    with importing.unpack(io.BytesIO(content if isinstance(content, bytes) else content.encode())) as parcel:
        return parcel.add_to(store)


def tallied(store, players, winner, left, game="skipbo"):
    """A single-round match with no camera."""
    match = store.new_match(game, players, rules={"target": 0})
    match.end_round(winner, left)
    return match


def eventful(store):
    """A short history with every kind of event in it, a merge and a deleted match."""
    match = store.new_match("skipbo", ["Ann", "Zoë"], stock=[2, 9], rules={"target": 100, "penalties": True})
    rules = match.game.rules

    def build(card, source="hand"):
        return {"seat": 0, "from": source, "card": card, "to": "build1"}

    first, _ = match.refereeing.revise(add=[Step(build(1), t=1.5), Step(build(2), t=3)])
    wrong = rules.read_move(build(9), match.state)
    match.refereeing.close_foul(
        match.refereeing.call_foul(wrong, rules.check(match.state, wrong), 5, pair("2", "9")), "taken_back", 7
    )
    options = [Option("Yes", [first], [Step(build(1, "stock"), t=1.5)], settles=True), Option("No")]
    question = match.refereeing.ask("Did that 1 come from the stock?", options, 8, pair("", "1"))
    match.refereeing.note("I took that for a 3.", 9)
    match.refereeing.revise(add=[Step(build(3, "stock"), t=9)], unsure=True)
    match.pause(key="tap-1")
    match.pause(False)
    match.answer(question, 0)
    match.undo()
    match.redo()
    match.refereeing.count(1, 9, 12)
    match.refereeing.picture_round_end(pair("3", ""))
    match.dealer.deal(author="table", players=["Zoë", "Ann", "Bo"])
    match.enter({"seat": 1, "penalty": "overdraw", "held": 6})
    match.enter({"seat": 0, "from": "hand", "card": 5, "to": "build2"})
    match.rule_on(match.snapshot()["fouls"][0]["id"], "stood")
    match.end_round(1, [3, 0, 4])

    short = store.new_match("breakers", ["Annie", "=Bo+1"])
    short.enter({"seat": 0, "tiles": [4, "W"]})
    short.end_round(0, [0, 12])
    short.finish()
    store.players.merge(store.players.named("Annie").id, store.players.named("Ann").id)
    store.delete(tallied(store, ["Ann", "Bo"], 1, [5, 0]).id)
    return match
