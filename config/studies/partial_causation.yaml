name: partial_causation
kind: ratings
title: Judgments of one to four causes (O'Neill and colleagues)
credit: >-
  Data from Kevin O'Neill and colleagues. The design matches the second experiment of O'Neill,
  Henne, Bello, Pearson and De Brigard (2022), "Confidence and gradation in causal judgment".
  The stories gave no numbers: that an abnormal cause is rare, and all else usual, is our reading.
files:
  - url: https://raw.githubusercontent.com/kevingoneill/partial-causation/dc5ffb2396e1c590245e543ece268e2a9db6dde8/data/processed_data.csv
    sha256: 43f00c202279a406634be907d6c570735aeb0c408da813689aa356635c35a20b
    prepare: partial_causation.py
columns:
  participant: id
  judgment: rating
  setup: structure
  norm: normality
  number_of_causes: n
  structure: equation
  p_focal: normality
scales: {judgment: [0, 100], confidence: [0, 100]}
factors: [setup, norm, number_of_causes]
describe: {age: age, sex: sex}
questions:
  - ask: With confidence held constant, does the effect of a norm still depend on the structure?
    effect: setup:norm
    adjust_for: confidence
  - ask: Does judgment still fall with the number of causes?
    effect: number_of_causes^1
    adjust_for: confidence

# The stories gave no numbers, so these words are our reading of them.
probability_words: [rare, usual]
labels:
  setup: {C: conjunctive, D: disjunctive}
  norm: {A: abnormal, N: normal}
  p_focal: {A: rare, N: usual}
pooled: [structure, p_focal] # they repeat the factors, for the theories
structures:
  one: {equations: E = C, cause: C}
  all_of_2: {equations: E = C and A, cause: C, probabilities: &one {A: usual}}
  any_of_2: {equations: E = C or A, cause: C, probabilities: *one}
  all_of_3: {equations: E = C and A and B, cause: C, probabilities: &two {A: usual, B: usual}}
  any_of_3: {equations: E = C or A or B, cause: C, probabilities: *two}
  all_of_4: {equations: E = C and A and B and D, cause: C, probabilities: &three {A: usual, B: usual, D: usual}}
  any_of_4: {equations: E = C or A or B or D, cause: C, probabilities: *three}
