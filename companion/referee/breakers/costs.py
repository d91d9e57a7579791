"""How unlikely each kind of explanation is: the table `calibration/breakers-costs.csv`."""

from companion.referee.odds import Costs

costs = Costs("breakers")
