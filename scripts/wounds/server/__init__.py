"""The HTTP API and the page. Like the command line, it only translates, and holds no rules."""
