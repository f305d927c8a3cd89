* Writes the weighted files beside this script: pspp weighted.sps .
DATA LIST LIST /site (A20) y (F1) note (A300) x (F1) patients (F3).
BEGIN DATA
York 0 a 1 80
York 0 a 2 15
York 0 a 3 5
York 1 a 1 10
York 1 a 2 20
York 1 a 3 70
END DATA.
VARIABLE LABELS y 'The outcome' site 'Where'.
MISSING VALUES x (7 THRU 8, 9).
WEIGHT BY patients.
SAVE OUTFILE='weighted.sav'.
EXPORT OUTFILE='weighted.por' /DROP=note.
