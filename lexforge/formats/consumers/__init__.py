"""The files that taggers and spell checkers load."""
