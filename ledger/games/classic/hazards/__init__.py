"""The hazard commands. Importing a hazard's module here registers it with the game."""

from ledger.games.classic.hazards.blast import Blast as Blast
from ledger.games.classic.hazards.burn import Burn as Burn
from ledger.games.classic.hazards.chemical import Chemical as Chemical
from ledger.games.classic.hazards.cold_and_depth import Bends as Bends
from ledger.games.classic.hazards.cold_and_depth import Cold as Cold
from ledger.games.classic.hazards.cold_and_depth import Decompression as Decompression
from ledger.games.classic.hazards.cold_and_depth import Narcosis as Narcosis
from ledger.games.classic.hazards.disease import Disease as Disease
from ledger.games.classic.hazards.electricity import Electricity as Electricity
from ledger.games.classic.hazards.frostbite import Frostbite as Frostbite
from ledger.games.classic.hazards.radiation import Radiation as Radiation
