"""Export `simulate` with a docstring that explains its keywords."""

from roc_engine.entry import documented
from roc_engine.keys.simulate import Simulate
from roc_engine.synthetic import drawing

simulate = documented(Simulate)(drawing.simulate)
