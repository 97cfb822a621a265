"""All that tries commands before they are given, through the ledger's doors."""
