"""The messages that a match's log may hold. The log keeps the id and the values, and they are worded when shown.

Reword any of them freely. Old matches name them, so never remove one, change its id, or give it a new blank:
add another instead.
"""

from companion.language.messages import Template

# Both games
ROUND_OVER = Template("round_over", "The round has already ended.")
NOT_YOUR_TURN = Template("not_your_turn", "It is someone else's turn just now.")
TURN_ENDS_WITH_DISCARD = Template("turn_ends_with_discard", "A turn ends with a discard.")
AN_UNSEEN_CARD = Template("an_unseen_card", "an unseen card")
A_WILD = Template("a_wild", "a wild")
AN_NUMBER = Template("an_number", "an {piece}")
A_NUMBER = Template("a_number", "a {piece}")

# Fouls in Skip-Bo
OTHER_HAND = Template("other_hand", "That card is in another player's hand.")
OPPONENTS_PILE = Template("opponents_pile", "That card is from an opponent's pile.")
OWN_DISCARDS_ONLY = Template("own_discards_only", "Discards go on your own piles only.")
NOT_ONTO_STOCK = Template("not_onto_stock", "Cards are never played onto a stock.")
STOCK_EMPTY = Template("stock_empty", "That stock is empty.")
STOCK_TOP_IS = Template("stock_top_is", "The top of that stock is {top}, not {card}.")
DISCARD_EMPTY = Template("discard_empty", "That discard pile is empty.")
DISCARD_TOP_IS = Template("discard_top_is", "The top of that discard pile is {top}, not {card}.")
BUILT_CARDS_STAY = Template("built_cards_stay", "Cards stay on a building pile once they are played.")
STOCK_INTO_HAND = Template("stock_into_hand", "A stock card can be built, but not kept in the hand.")
DISCARD_INTO_HAND = Template("discard_into_hand", "A discard card can be built, but not kept in the hand.")
STOCK_TO_DISCARD = Template("stock_to_discard", "A stock card can be built, but not discarded.")
DISCARD_TO_DISCARD = Template("discard_to_discard", "A discard stays on its pile until it is built.")
FOUR_DISCARD_PILES = Template("four_discard_piles", "Each player has only four discard piles.")
NO_WILD_DISCARD = Template("no_wild_discard", "At this table a wild may not be discarded.")
WILD_MUST_BE_COVERED = Template(
    "wild_must_be_covered", "At this table a wild must be covered by a number before the turn ends."
)
FOUR_BUILDING_PILES = Template("four_building_piles", "There are only four building piles.")
PILE_STARTS_WITH_ONE = Template("pile_starts_with_one", "A new pile starts with a 1, not {card}.")
PILE_NEEDS = Template("pile_needs", "That pile needs {needs}, not {card}.")
NO_WILD_ON_WILD = Template("no_wild_on_wild", "At this table a wild may not go on a wild.")
REAL_CARD_COMPLETES = Template("real_card_completes", "At this table only a real {needs} completes a pile.")

# Sets in Breakers
A_SINGLE_NUMBER = Template("a_single_number", "a single {top}")
A_SINGLE_WILD = Template("a_single_wild", "a single wild")
A_SINGLE = Template("a_single", "a single")
A_PAIR_OF_WILDS = Template("a_pair_of_wilds", "a pair of wilds")
A_PAIR_OF = Template("a_pair_of", "a pair of {top}s")
A_PAIR = Template("a_pair", "a pair")
RUNNING_PAIRS = Template("running_pairs", "{pairs} running pairs")
A_STRAIGHT = Template("a_straight", "a straight of {size}")
THREE_WILDS = Template("three_wilds", "a Breaker of three wilds")
FOUR_WILDS = Template("four_wilds", "a Breaker of four wilds")
THREE_OF = Template("three_of", "a Breaker of three {top}s")
FOUR_OF = Template("four_of", "a Breaker of four {top}s")
A_BREAKER = Template("a_breaker", "a Breaker of {size}")
UP_TO = Template("up_to", "{shape} up to {top}")
EITHER = Template("either", "{one} or {other}")

# Fouls in Breakers
OWN_SET = Template("own_set", "Nothing may be added to your own set.")
LEAD_MUST_PLAY = Template("lead_must_play", "The lead lays a set, and may not pass.")
MATCH_OR_BEAT = Template("match_or_beat", "That is {new}, and it has to match or beat {last}.")
BEAT = Template("beat", "That is {new}, and it has to beat {last}.")
ONLY_HIGHER_BREAKER = Template("only_higher_breaker", "Only a higher Breaker can follow a Breaker.")
TRICK_NEEDS = Template("trick_needs", "This trick needs {wanted}, not {laid}.")
NO_WILD_IN_BREAKER = Template("no_wild_in_breaker", "A wild cannot complete a Breaker.")
STRAIGHT_TOO_SHORT = Template("straight_too_short", "A straight needs at least {least} tiles.")
RUNNING_PAIRS_TOO_SHORT = Template("running_pairs_too_short", "Running pairs need at least {least} pairs.")
NOT_A_SET = Template("not_a_set", "Those tiles do not make a pair, running pairs, a straight or a Breaker.")
FIFTH_WILD = Template("fifth_wild", "That makes a fifth wild in this round, and there are only four.")
FIFTH_TILE = Template("fifth_tile", "That makes a fifth {tile} in this round, and there are only four.")
MORE_THAN_HELD = Template("more_than_held", "That is {laid} tiles from a hand of {held}.")

# Results, and answers
AS_WRITTEN = Template("as_written", "as written")
HOW_MANY_LEFT = Template("how_many_left", "{name}, how many did you have left?")
ARE_SCORES_RIGHT = Template("are_scores_right", "It is close, and not every round was counted. Are the scores right?")
SCORES_ARE_RIGHT = Template("scores_are_right", "Yes, they are right")
REALLY_LEFT = Template("really_left", "{name} was dealt {dealt}. Are {new} really left?")
TAKE_THAT_BACK = Template("take_that_back", "No, take that back")
YES = Template("yes", "Yes")
OK = Template("ok", "OK")
NOBODY_OR_TAKEN_BACK = Template("nobody_or_taken_back", "Nobody, or it was taken back")
NOBODY = Template("nobody", "Nobody")
FIX_THE_TALLY = Template("fix_the_tally", "No, we will fix the tally")

# What the referee says in Breakers
WHO_PLAYED = Template("who_played", "Who played {tiles}?")
A_TILE = Template("a_tile", "a tile")
WILD = Template("wild", "wild")
OTHER_OPENER = Template("other_opener", "I took it to be {name}'s lead.")
UNSEEN_TRICK = Template("unseen_trick", "I took it that {name} won a trick that I could not see.")
MISREAD_TILE = Template("misread_tile", "I took {name}'s set to be {tiles}: one tile was hard to read.")
STILL_HAS_A_TILE = Template("still_has_a_tile", "Play went on, so I took it that {name} still has a tile.")
TILES_AT_THE_EDGE = Template(
    "tiles_at_the_edge",
    "Tiles lie at the edge of my picture, so I may miss a set. Move the phone back, or play in the middle.",
)
NEW_ROUND_UNSEEN = Template(
    "new_round_unseen", "Is this a new round? I did not see it being dealt. Tap Next round, and enter the counts."
)
COUNT_THE_TILES = Template("count_the_tiles", "Count before you gather. Are these the tiles left: {counts}?")

# What the referee says in Skip-Bo
COUNT_THE_STOCKS = Template(
    "count_the_stocks", "Count before you gather: I am not sure how many cards are left in the stocks."
)
LOST_BUILDING_PILE = Template("lost_building_pile", "I lost track of building pile {pile}; I take it to need {needs}.")
HOW_MANY_IN_STOCK = Template("how_many_in_stock", "How many cards are in {name}'s stock? I make it {left}.")
LOST_DISCARD_PILE = Template("lost_discard_pile", "I lost track of a discard pile, and took it as it lies.")
UNSEEN_DISCARD = Template("unseen_discard", "I found a discard that I had not seen being made.")
GATHERED = Template("gathered", "The cards have been gathered. Who won that round?")
CANNOT_FOLLOW = Template(
    "cannot_follow",
    "I can't follow this round. Please check that every player's piles are in the picture, and move the phone back.",
)
TOO_FEW_STOCKS = Template(
    "too_few_stocks",
    "I can see only {seen} of the {players} stocks, so I can't follow this round. Move the phone "
    "back, until every player's piles are in the picture.",
)
STOCK_UNSEEN = Template(
    "stock_unseen",
    "I can't see {name}'s stock, so I can't follow this round. Move the phone back, "
    "until every player's piles are in the picture.",
)
STOCK_HAS_MORE = Template("stock_has_more", "That stock has more cards than I had counted.")
STOCK_RAN_OUT = Template("stock_ran_out", "That stock ran out sooner than I had counted.")
TABLE_AS_IT_LIES = Template("table_as_it_lies", "I have taken the table as it lies.")
STOCK_GUESSED = Template("stock_guessed", "I could not see for a while; I take that stock to hold {count}.")

# Watching
NOT_FOLLOWED = Template("not_followed", "I did not see this round to its end. Who won it?")
NO_PIECE_SEEN = Template(
    "no_piece_seen",
    "I can't see any cards or tiles yet. If you have dealt, point the camera at the table, or move it closer.",
)
NO_GAME_SEEN = Template(
    "no_game_seen",
    "I haven't seen {game} being dealt and played yet. If you have begun, check that this is the right game, and that "
    "the whole table is in the picture.",
)
TOO_DARK = Template("too_dark", "It is too dark for me to follow every move. Another lamp would help.")
TOO_BLURRED = Template(
    "too_blurred",
    "The picture is too blurred for me to follow every move. Wipe the lens, or move the camera back a little.",
)
TOO_SHAKY = Template(
    "too_shaky", "The picture shakes too much for me to follow every move. Stand the camera on something firm."
)
TOO_SLOW = Template(
    "too_slow",
    "This computer can't keep up, so I may miss moves. Closing other programs, or plugging it in, would help.",
)
VIDEO_GOES_ON = Template("video_goes_on", "{name} goes on from {time}, where it stopped.")
VIDEO_FROM_START = Template("video_from_start", "{name} had stopped, so I am watching this round again from its start.")
