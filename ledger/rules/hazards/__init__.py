"""The hazards' commands. One line here registers a hazard's file."""

from ledger.rules.hazards.blast import Blast as Blast
from ledger.rules.hazards.burn import Burn as Burn
from ledger.rules.hazards.chemical import Chemical as Chemical
from ledger.rules.hazards.cold import Cold as Cold
from ledger.rules.hazards.depth import Bends as Bends
from ledger.rules.hazards.depth import Decompression as Decompression
from ledger.rules.hazards.depth import Narcosis as Narcosis
from ledger.rules.hazards.disease import Disease as Disease
from ledger.rules.hazards.electricity import Electricity as Electricity
from ledger.rules.hazards.frostbite import Frostbite as Frostbite
from ledger.rules.hazards.radiation import Radiation as Radiation
