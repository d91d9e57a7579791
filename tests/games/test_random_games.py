"""Seeded random games of both, played with whole decks."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.games import catalog
from companion.games.core import IllegalMove
from companion.games.judging import judge
from companion.history import Store
from fixtures.dealers import DEALERS

pytestmark = pytest.mark.parametrize("game", DEALERS)
seeded = settings(max_examples=15, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**32)


def random_setup(game, rng):
    players = rng.choice(game.seats)
    switches = {s.name: rng.random() < 0.7 for s in game.switches if isinstance(s.default, bool)}
    choices, options = game.rules.choices(players), {"first": rng.randrange(players)}
    if choices["stock"]:
        options |= {
            "stock": [rng.randint(1, 12) for _ in range(players)],
            "teams": rng.choice([None, choices["teams"]]),
        }
    return players, switches, options


def random_round(name, seed):
    """Gives the dealer and the state, after the deal and after each move."""
    game, rng = catalog.find(name), random.Random(seed)
    players, switches, options = random_setup(game, rng)
    state = game.rules.start({"players": players, "rules": switches} | options)
    dealer = DEALERS[name](rng, state)
    state = game.rules.adjust(state, dealer.deal)
    while not state.over:
        yield dealer, state
        move = dealer.move(state)
        state = game.rules.play(state, game.rules.read_move(move, state)) if move else state._replace(stuck=True)
    yield dealer, state


@pytest.mark.slow
@seeded
@given(seed=seeds)
def test_pieces_are_conserved(game, seed):
    for dealer, state in random_round(game, seed):
        assert dealer.pieces() == dealer.DECK
        assert dealer.agrees_with(state)


@pytest.mark.slow
@seeded
@given(seed=seeds)
def test_any_foul_has_a_reason_and_can_be_let_stand_and_shown(game, seed):
    rules = catalog.find(game).rules
    for dealer, state in random_round(game, seed):
        move = rules.read_move(dealer.blunder(state), state)
        assert rules.read_move(rules.write_move(move), state) == move
        if foul := rules.check(state, move):
            with pytest.raises(IllegalMove):
                rules.play(state, move)
            assert foul.reason.endswith(".") and rules.describe(move)
        assert min(json.loads(json.dumps(rules.view(rules.let_stand(state, move))))["left"]) >= 0


def tapped_in(store, name, seed):
    """A round entered move by move, with fouls in between. Gives the match and its written record."""
    game, rng = catalog.find(name), random.Random(seed)
    players, switches, options = random_setup(game, rng)
    match = store.new_match(name, [f"Player {seat}" for seat in range(players)], rules=switches, **options)
    dealer, moves = DEALERS[name](rng, match.state), []
    while not match.state.over and len(moves) < 300:
        state, blunder = match.state, dealer.blunder(match.state)
        tried = game.rules.read_move(blunder, state)
        if rng.random() < 0.2 and game.rules.check(state, tried) and not game.rules.excuse(state, tried):
            assert match.enter(blunder) and match.state == state
            moves.append(blunder)
        if (move := dealer.move(state)) is None:
            break
        assert match.enter(move) is None
        moves.append(move)
    return match, {"game": name, **match.setup, "moves": moves}


@pytest.mark.slow
@settings(seeded, max_examples=6)
@given(seed=seeds)
def test_a_foul_changes_nothing(game, seed):
    with Store() as store:
        match, record = tapped_in(store, game, seed)
        verdict = judge(record)
        fouls = {foul["move"] for foul in verdict["fouls"]}
        legal = [move for number, move in enumerate(record["moves"]) if number not in fouls]
        assert judge(record | {"moves": legal}) == verdict | {"fouls": []}
        assert match.report()["points"] == verdict["points"]


@pytest.mark.slow
@settings(seeded, max_examples=6)
@given(seed=seeds)
def test_replaying_the_log_gives_the_same_state(game, seed):
    with Store() as store:
        match, _ = tapped_in(store, game, seed)
        replayed = store.review(match.id)
        assert replayed.ledger.rounds[-1].state == match.state
        assert replayed.snapshot().items() <= match.snapshot().items()
