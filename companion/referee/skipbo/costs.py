"""How unlikely each kind of explanation is: the table `calibration/skipbo-costs.csv`."""

from companion.referee.odds import Costs

costs = Costs("skipbo")
