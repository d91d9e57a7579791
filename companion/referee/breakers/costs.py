"""How unlikely each kind of explanation is, as log odds against: 2.3 is one in ten, and 4.6 one in a hundred."""

import math

MARGIN = 10.0  # hypotheses this much dearer than the best are dropped
DISPUTED = 2.0  # a rival this near the best leaves the counts in doubt
SILENCE = 5.0  # against a round going on, at a table where nothing has happened for long

FOUL = 4.5
STANDS = 1.0  # on top, for a foul that stays
UNWATCHED_FOUL = 3.5  # nobody is accused of it: the order of play is not known
DOUBTFUL_COUNT = 1.5  # in place of a foul, for an impossible set that rests on weak readings
WON_BY_A_FOUL = 2.5  # on top, for last tiles that nobody objects to: only a table gone quiet shows it
PASS = 0.25
LEAD_BEFORE_SWEEP = (3.0, 1.0)  # if the old trick then stays, and if it is soon cleared
OTHER_OPENER = 2.0
UNSEEN_SET = 3.0
MISCOUNTED = (8.0, 4.0)  # where all was plain to see, and where the counts are a guess already
AFTER_THE_END = (2.5, 3.5, 6.0)  # for part of a hand that is shown: no set, a single tile, and a longer set
SHOWN_IN_PARTS = 1.0  # for more of the hand that was shown last

# Readings. A tile's support is the cost of its being something else.
SUREST_READING = 4.0  # no model is as sure as it says
FIRM = 2.5  # support below which a tile may be a phantom, and does not count towards a fifth copy
MISREAD = 4.0  # on top of the support, for a value that no reading gave
LOOKALIKE = 2.0  # likewise, for one that differs by a stroke or a covered digit
UPSIDE_DOWN = 0.5  # and for a 6 and a 9
IN_A_RUN = 3.5  # off that, for a tile read only once among several that fit together
MISSED_TILE = 3.5

# Tiles that are no play. Below zero, the cost lies on their being one.
LAID_BY_HAND = 4.5  # on top of their support, if a hand put them down
WATCHED = 4.0  # and more if it was seen to stop there
CERTAIN = 14.0
PHANTOM, NO_PLAY = -3.5, -math.inf
REAL = 3.5  # tiles that cost more than this to set aside leave the counts in doubt

# A set that has gone was taken back, though:
TURNED_OVER = 6.0  # face-down tiles were put down as it went
TO_THE_HEAP = 4.0  # the hand went on to where swept tiles lie
WITH_OTHERS = 4.0
OTHER_HAND = 2.5
FOLLOWED = 4.0  # the next set was laid first
WENT_UNSEEN = 1.0
SECOND_THOUGHTS = ((5.5, 2.5), (9.0, 5.0), (math.inf, 7.0))  # it was legal; by the seconds for which it lay
WIN_TAKEN_BACK = 6.0  # it won the round
# It was swept, though:
OTHERS_STAYED = 4.0
NO_SIGNS = 6.0  # at most, where the table's other sweeps showed some

# A hand's stop is the one that laid a set, though:
OTHER_BUSINESS = 4.0  # it accounts for a change elsewhere
BRUSHED = 1.5  # another hand touched the set later, briefly
RESTED = 2.5
UNSEEN_STOP = 3.5  # none that was seen is

# A set is a seat's, though it points elsewhere. Each is the most that it can cost.
WRONG_ARM = (7.0, 11.0)  # by the touch or by the hand's track, and by both
WRONG_FACING = (1.0, 3.5)  # at a table where tiles lie any way round, and at one where they face their player
WRONG_SIDE = (0.5, 3.5)  # at a table that lays in the middle, and at one where each lays before themselves
