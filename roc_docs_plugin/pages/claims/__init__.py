"""`expect` and `derive`: arithmetic on named values, parsed and never executed."""
