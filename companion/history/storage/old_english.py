"""The migration of a log's words to format 3, from the finished English that formats 1 and 2 stored.

The wordings here are those that were stored, so they never change. Text that fits none of them stays as it is.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from companion.games.core import Json
from companion.language import Stored

KINDS = ("foul", "question", "note", "tally")  # the events that hold words
LONGEST = 600  # characters; nothing longer was ours
BLANK = re.compile(r"\{(\w+):(\w+)\}")
TILE = r"(?:[1-9][0-9]?|wild|a tile)"
FILLINGS = {
    "number": r"0|[1-9][0-9]{0,8}",
    "text": r".+",
    "part": r"[a-zB0-9 ]{1,80}?",
    "tiles": rf"(?:{TILE}, )*{TILE}",
}
TILES = {"wild": "wild", "a tile": "a_tile"}
SENTENCES = {
    "round_over": "The round has already ended.",
    "not_your_turn": "It is someone else's turn just now.",
    "turn_ends_with_discard": "A turn ends with a discard.",
    "other_hand": "That card is in another player's hand.",
    "opponents_pile": "That card is from an opponent's pile.",
    "own_discards_only": "Discards go on your own piles only.",
    "not_onto_stock": "Cards are never played onto a stock.",
    "stock_empty": "That stock is empty.",
    "stock_top_is": "The top of that stock is {top:part}, not {card:part}.",
    "discard_empty": "That discard pile is empty.",
    "discard_top_is": "The top of that discard pile is {top:part}, not {card:part}.",
    "built_cards_stay": "Cards stay on a building pile once they are played.",
    "stock_into_hand": "A stock card can be built, but not kept in the hand.",
    "discard_into_hand": "A discard card can be built, but not kept in the hand.",
    "stock_to_discard": "A stock card can be built, but not discarded.",
    "discard_to_discard": "A discard stays on its pile until it is built.",
    "four_discard_piles": "Each player has only four discard piles.",
    "no_wild_discard": "At this table a wild may not be discarded.",
    "wild_must_be_covered": "At this table a wild must be covered by a number before the turn ends.",
    "four_building_piles": "There are only four building piles.",
    "pile_starts_with_one": "A new pile starts with a 1, not {card:part}.",
    "pile_needs": "That pile needs {needs:part}, not {card:part}.",
    "no_wild_on_wild": "At this table a wild may not go on a wild.",
    "real_card_completes": "At this table only a real {needs:number} completes a pile.",
    "own_set": "Nothing may be added to your own set.",
    "lead_must_play": "The lead lays a set, and may not pass.",
    "match_or_beat": "That is {new:part}, and it has to match or beat {last:part}.",
    "beat": "That is {new:part}, and it has to beat {last:part}.",
    "only_higher_breaker": "Only a higher Breaker can follow a Breaker.",
    "trick_needs": "This trick needs {wanted:part}, not {laid:part}.",
    "no_wild_in_breaker": "A wild cannot complete a Breaker.",
    "straight_too_short": "A straight needs at least {least:number} tiles.",
    "running_pairs_too_short": "Running pairs need at least {least:number} pairs.",
    "not_a_set": "Those tiles do not make a pair, running pairs, a straight or a Breaker.",
    "fifth_wild": "That makes a fifth wild in this round, and there are only four.",
    "fifth_tile": "That makes a fifth {tile:number} in this round, and there are only four.",
    "more_than_held": "That is {laid:number} tiles from a hand of {held:number}.",
    "as_written": "as written",
    "really_left": "{name:text} was dealt {dealt:number}. Are {new:number} really left?",
    "who_played": "Who played {tiles:tiles}?",
    "other_opener": "I took it to be {name:text}'s lead.",
    "unseen_trick": "I took it that {name:text} won a trick that I could not see.",
    "misread_tile": "I took {name:text}'s set to be {tiles:tiles}: one tile was hard to read.",
    "still_has_a_tile": "Play went on, so I took it that {name:text} still has a tile.",
    "tiles_at_the_edge": (
        "Tiles lie at the edge of my picture, so I may miss a set. Move the phone back, or play in the middle."
    ),
    "new_round_unseen": ("Is this a new round? I did not see it being dealt. Tap Next round, and enter the counts."),
    "count_the_tiles": "Count before you gather. Are these the tiles left: {counts:text}?",
    "count_the_stocks": "Count before you gather: I am not sure how many cards are left in the stocks.",
    "lost_building_pile": "I lost track of building pile {pile:number}; I take it to need {needs:part}.",
    "how_many_in_stock": "How many cards are in {name:text}'s stock? I make it {left:number}.",
    "lost_discard_pile": "I lost track of a discard pile, and took it as it lies.",
    "unseen_discard": "I found a discard that I had not seen being made.",
    "gathered": "The cards have been gathered. Who won that round?",
    "cannot_follow": (
        "I can't follow this round. Please check that every player's piles are in the picture, and move the phone back."
    ),
    "too_few_stocks": (
        "I can see only {seen:number} of the {players:number} stocks, so I "
        "can't follow this round. Move the phone back, until every player's piles are in the picture."
    ),
    "stock_unseen": (
        "I can't see {name:text}'s stock, so I can't follow this round. Move "
        "the phone back, until every player's piles are in the picture."
    ),
    "stock_has_more": "That stock has more cards than I had counted.",
    "stock_ran_out": "That stock ran out sooner than I had counted.",
    "table_as_it_lies": "I have taken the table as it lies.",
    "stock_guessed": "I could not see for a while; I take that stock to hold {count:number}.",
    "not_followed": "I did not see this round to its end. Who won it?",
    "video_goes_on": "{name:text} goes on from {time:text}, where it stopped.",
    "video_from_start": "{name:text} had stopped, so I am watching this round again from its start.",
}
PARTS = {
    "either": "{one:part} or {other:part}",
    "up_to": "{shape:part} up to {top:part}",
    "an_unseen_card": "an unseen card",
    "a_wild": "a wild",
    "an_number": "an {piece:number}",
    "a_number": "a {piece:number}",
    "a_single_number": "a single {top:number}",
    "a_single_wild": "a single wild",
    "a_single": "a single",
    "a_pair_of_wilds": "a pair of wilds",
    "a_pair_of": "a pair of {top:number}s",
    "a_pair": "a pair",
    "running_pairs": "{pairs:number} running pairs",
    "a_straight": "a straight of {size:number}",
    "three_wilds": "a Breaker of three wilds",
    "four_wilds": "a Breaker of four wilds",
    "three_of": "a Breaker of three {top:number}s",
    "four_of": "a Breaker of four {top:number}s",
    "a_breaker": "a Breaker of {size:number}",
}
ANSWERS = {
    "No, take that back": "take_that_back",
    "Yes": "yes",
    "OK": "ok",
    "Nobody, or it was taken back": "nobody_or_taken_back",
    "Nobody": "nobody",
    "No, we will fix the tally": "fix_the_tally",
}
# How many of a question's last answers were not names, where some were. A player may be called "Nobody".
WORDED_ANSWERS = {"gathered": 1, "not_followed": 1}


def upgraded(kind: str, data: Json) -> Json:
    """An event's data as format 3 has it. Data that is damaged is left for the usual checks to refuse."""
    if kind not in KINDS or not isinstance(data, dict):
        return data
    if isinstance(tally := data.get("tally"), dict):
        return data | {"tally": tally | _worded(tally, "working")}
    new = data | _worded(data, "reason") | _worded(data, "text")
    if isinstance(options := data.get("options"), list) and new.get("text") != data.get("text"):
        named = len(options) - WORDED_ANSWERS.get(new["text"]["id"], len(options))
        new["options"] = options[:named] + [_answer(option, new["text"]["id"]) for option in options[named:]]
    return new


def _worded(data: Json, key: str) -> Json:
    text = data.get(key)
    return {key: _sentence(text)} if isinstance(text, str) and len(text) <= LONGEST else {}


def _answer(option: Any, question: str) -> Any:
    label = option.get("label") if isinstance(option, dict) else None
    answer = ANSWERS.get(label) if isinstance(label, str) else None
    is_name = question == "who_played" and answer != "nobody_or_taken_back"
    return option | {"label": {"id": answer}} if answer and not is_name else option


@lru_cache(4096)
def _sentence(text: str) -> Stored:
    return _message(text, SENTENCES) or text


def _message(text: str, wordings: Mapping[str, str]) -> Json | None:
    for message_id, wording in wordings.items():
        if found := _pattern(wording).fullmatch(text):
            values = {name: _value(found[name], kind) for name, kind in BLANK.findall(wording)}
            if None not in values.values():
                return {"id": message_id, "values": values} if values else {"id": message_id}
    return None


def _value(text: str, kind: str) -> object:
    if kind == "tiles":
        return [{"id": TILES[tile]} if tile in TILES else int(tile) for tile in text.split(", ")]
    return int(text) if kind == "number" else _message(text, PARTS) if kind == "part" else text


@cache
def _pattern(wording: str) -> re.Pattern[str]:
    first, *rest = BLANK.split(wording)
    blanks = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    filled = (f"(?P<{name}>{FILLINGS[kind]}){re.escape(after)}" for name, kind, after in blanks)
    return re.compile(re.escape(first) + "".join(filled))
