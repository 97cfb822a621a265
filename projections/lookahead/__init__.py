"""Projections that simulate commands through the ledger's public API, without writing them."""
