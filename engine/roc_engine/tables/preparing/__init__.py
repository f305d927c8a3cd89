"""Prepare a table's rows: `stack`, `join`, `define` and, after `where`, `one_row`.

Every column keeps the file and line of each row, for errors. Only a block that has one of these
keys loads this package.
"""
