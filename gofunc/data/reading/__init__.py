"""Turning the tables that gofunc.formats reads into the data types."""
