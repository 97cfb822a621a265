"""The commands of the story that every game shares. Those that change the past are in `corrections`."""

# ruff: noqa: F403
from ledger.model.commands.base import Command as Command
from ledger.model.commands.fights import *
from ledger.model.commands.referee import *
from ledger.model.commands.setup import *
from ledger.model.commands.spans import *
