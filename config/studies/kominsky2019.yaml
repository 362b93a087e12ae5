name: kominsky2019
kind: ratings
title: Norms in conjunctive and disjunctive structures (Kominsky and Phillips, 2019)
credit: >-
  Data from Kominsky and Phillips (2019), Experiment 2, under the MIT licence.
  The stories gave no numbers: that breaking a norm is rare, and all else usual, is our reading.
files:
  - url: https://raw.githubusercontent.com/phillipsjs/KominskyPhillips/b03dca5a076e4746eefebe9d1cc980604c5939fa/data/study2.csv
    sha256: cd49ed76e93a27bbdadbe44e2ff464c9dafb68ba366fe9834df7065f0f8ee2cc
    prepare: kominsky2019.py
    constants: {p_alternate: usual}
columns: {participant: ResponseId, vignette: Story, structure: setup, p_focal: norm}
scales: {judgment: [0, 100]}
factors: [setup, norm]
keep:
  - {column: understood, is: true, reason: failed a comprehension check}
questions:
  - ask: Does breaking a norm raise judgment where both causes are needed, and lower it where either is enough?
    effect: setup:norm

# The stories gave no numbers, so these words are our reading of them.
probability_words: [rare, usual]
labels:
  p_focal: {abnormal: rare, normal: usual}
pooled: [structure, p_focal] # they repeat the factors, for the theories
