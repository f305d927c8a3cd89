"""Write simulated-imputed.csv: an invented study, whose missing markers are imputed 20 times."""

import csv
from pathlib import Path

import numpy as np

PEOPLE, SETS = 200, 20

random = np.random.RandomState(3)  # whose stream NumPy has frozen
disease = random.uniform(size=PEOPLE) < 0.35
age = random.normal(58 + 6 * disease, 10).round()
logged = random.normal(2.5 + 0.6 * disease + 0.01 * (age - 60), 0.5)
# Doctors more often skip the test in people who seem well.
is_missing = random.uniform(size=PEOPLE) < np.where(disease, 0.15, 0.35)

terms = np.column_stack([np.ones(PEOPLE), disease, age])
seen, values = terms[~is_missing], logged[~is_missing]
inverse = np.linalg.inv(seen.T @ seen)
fitted = inverse @ seen.T @ values
squares = np.square(values - seen @ fitted).sum()

with Path(__file__).with_name("simulated-imputed.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([".imp", "disease", "age", "marker"])
    for number in range(SETS + 1):
        # Each set has its own draw from the posterior of the regression.
        sd = np.sqrt(squares / random.chisquare(len(seen) - len(fitted)))
        drawn = fitted + sd * np.linalg.cholesky(inverse) @ random.normal(size=len(fitted))
        marker = np.exp(np.where(is_missing, random.normal(terms @ drawn, sd), logged))
        for row in range(PEOPLE):
            cell = "" if is_missing[row] and not number else f"{marker[row]:.1f}"
            writer.writerow([number, int(disease[row]), int(age[row]), cell])
