"""The programs built on the ledger: the `wounds` command, and the server with its web page."""
