"""How unlikely each kind of explanation is, roughly as a negative natural logarithm.

Their order is what matters. A foul is called only when every hypothesis without it costs `SURE` more, so whatever
should excuse a player must cost less than `FOUL + SURE`, and whatever should not, more.
"""

SURE = 2.5
DISPUTED = SURE  # a stock count is a guess, if a hypothesis with another count is this near the best
SILENCE = 2.5  # against a round going on, at a table where nothing has happened for long
MARGIN = 13.0  # hypotheses this much dearer than the best are dropped
PLAYS_ON = 4.0  # against a round being over, for each change that looks like play

FOUL = 6.0
NO_HAND = 4.0  # more for a foul that no hand was seen to commit
STANDS = 2.0  # the table plays on after a foul
JUMP_STANDS = 6.0  # and after a jump, which by then was more likely a packet
PACKET = 10.0  # several cards laid in one touch
USUAL_PACKET = 8.0  # at a table that has done so before
LONGER_PACKET = 0.3  # for each further card under a wild
QUICK_HAND = 4.0  # more cards under a hand than it seemed to have time for
HIDDEN = 0.8  # each card laid under a hand that stayed long enough
TOO_MANY = 1.0  # more for each that it had no time for, in a run longer than a hand of cards
CLEARED_UNSEEN = 3.0  # a pile was completed, set aside and started again between two sightings
SAME_VALUE = 0.7  # a card lands on its twin, and the pose shows it
SAME_POSE = 3.5  # and the pose does not
TIDIED = 2.5
BRIEFLY = 1.0  # more, for discards that were tidied as quickly as a card is laid
BRUSHED = 1.2  # for a twin or for tidying, when the fingers hardly stayed
LEFT_FACE_DOWN = 5.5
TAKEN_BACK = 3.0  # a legal play
PUT_BACK = 3.0  # a card was lifted from its pile, and returned

SOURCE_COVERED = 1.5  # a card comes from a pile that we cannot see just now
SOURCE_UNSEEN = 5.0  # or from one that we can
SOURCE_UNTOUCHED = 7.0  # or from one that turns out to be as it was
IN_THE_AIR = 3.0  # another card is played while a lifted one has not landed
UNPLAYABLE = 1.0  # a card that fits nowhere is lifted off its twin, which looks just like a third being discarded
OFF_TURN = 3.5  # a card is lifted at a seat whose turn it is not
SURPRISE_BELOW = 5.0  # the card uncovered is not the one that we had there
WILD_OR_BACK = 0.6  # of the usual cost of a misreading: the two look alike
OTHER_READING = 1.0  # of two readings that differ, the less confident is right
MISREAD_SOURCE = 6.5
COINCIDENCE = 2.6  # a card from the hand has the very value that is in the air
EMPTY_HANDED = 6.0  # a hand comes straight from a stock, and lays a card that is not from it
PASSED_BY = 4.5  # the same, from a discard pile
NO_TRIP = 3.5  # an unseen stock card lands, though no hand came from that stock
DETOUR = 2.0  # a lifted card is not taken straight to the place where it lands
STILL_HELD = 2.5  # a card from the hand is laid by fingers that come straight from another pile
WRONG_ARM = 11.0  # for an arm that plainly came from another seat
NO_ARM = 2.5  # more for playing out of turn, if no arm showed who played
SECOND_FAULT = 4.0  # more if it would be a foul in turn too

LANDED_COVERED = 2.0  # a lifted card went onto a pile that we cannot see just now
LANDED_UNSEEN = 8.0
DISCARD_COVERED = 3.0  # a turn ended where we could not see
DISCARD_UNVISITED = 6.0  # though no hand was seen to stop there
NO_CARD = 3.5  # a player passes, when the draw pile is dry
DISCARD_FORGOTTEN = 4.0
DISCARD_UNSEEN = 10.0

LEEWAY = 2.0  # a pile under a wild has another of its possible heights
MISCOUNTED = 4.0  # a stock ends sooner or later than we counted
SLID = 4.0  # a whole pile is moved
ASKEW = 2.5  # this much of lying outside every area is usual, and forgiven
CLUTTER = 9.5  # a card lies among the piles and is none of them
STOCK_ELSEWHERE = 1.5  # on joining in mid-round, another of a seat's piles is its stock
LOST = 12.0  # nothing else fits, so we take the table as it lies
EXPECTED_LOSS = 1.5  # the same, after the lens was blocked or a correction
