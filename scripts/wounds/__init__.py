"""The programs around the ledger: the `wounds` command, and the server with its page."""
