"""Decide what leaves the author's machine. Read the modules in this order:

- `rows`: which files are private, and when `publish` passes from one block to another.
- `gate`: the one function through which every result passes, and the rules that it applies.
- `ids`: nobody's id leaves, though `where` names it.
- `small_sets`, with the other `small_` modules: nothing is told of a few people whom a label picks
  out. `sets` finds those sets.
- `digits`: a value on the scale of somebody's measurement leaves only as it is printed.

Some things need the rows, so the engine does them when it is given `smallest_group`:

- `stats/coarsening.py` cuts curves and bins, so that each piece spans that many people.
- `stats/printing.py` puts the shortest equivalent number in place of a chosen cut-off.
- Table 1 leaves rare levels unnamed, and withholds what would give a rare lowest or highest value.
- `stats/isolating.py` finds predictors, covariates or readers that set a few people apart.
- `study/sampling.py` finds the sampling weights that could name somebody.
- `study/few_imputed.py` refuses imputed sets that differ in only a few people.

After a build, `checks/leaks.py` looks for copies of private files in what was built.
"""
