"""The HTTP API and the web page. Like the command line, they only translate input and output, and hold no rules."""
