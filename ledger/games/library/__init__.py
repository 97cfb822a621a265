"""The games that ship as files."""
