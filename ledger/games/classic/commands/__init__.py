"""Classic's story commands: those that every game shares, and its own. Hazard commands are in `hazards`."""

# ruff: noqa: F403
from ledger.games.classic.commands.care import *
from ledger.games.classic.commands.sheets import *
from ledger.model.commands.base import Command as Command
from ledger.model.commands.fights import *
from ledger.model.commands.referee import *
from ledger.model.commands.setup import *
from ledger.model.commands.spans import SetActivity as SetActivity
from ledger.model.commands.spans import Span as Span
from ledger.model.commands.spans import Turn as Turn
from ledger.model.commands.wrapped import PluginCommand as PluginCommand
