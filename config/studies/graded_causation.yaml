name: graded_causation
kind: ratings
title: Are causal judgments graded? (O'Neill and colleagues)
credit: >-
  Data from Kevin O'Neill and colleagues. The design matches the first experiment of O'Neill,
  Henne, Bello, Pearson and De Brigard (2022), "Confidence and gradation in causal judgment".
  The stories gave no numbers: that an abnormal cause is rare, and all else usual, is our reading.
files:
  - url: https://raw.githubusercontent.com/kevingoneill/AreCausalJudgmentsGraded/4c673793f4bf8f7408ae709b6c09f63cb0e768ef/data/processed_data.csv
    sha256: 4670f4cc1395fde843c70b79d79973574a6e5ca2f616310e7c769b9326ec4b58
    prepare: graded_causation.py
    constants: {p_alternate: usual}
columns:
  participant: id
  judgment: VAS_resp
  confidence: VAS_conf
  verdict: MC_resp
  confidence_in_the_verdict: MC_conf
  setup: structure
  structure: structure
  norm: condition
  p_focal: condition
responses: [verdict, confidence_in_the_verdict, lean_towards_the_verdict]
scales:
  judgment: [0, 100]
  confidence: [0, 100]
  confidence_in_the_verdict: [0, 100]
  lean_towards_the_verdict: [0, 100]
factors: [setup, norm]
describe: {age: age, sex: sex}
questions:
  - ask: Does confidence in a verdict of "did not cause" or "totally caused" move the slider towards that end?
    response: lean_towards_the_verdict
    effect: confidence_in_the_verdict
  - ask: Does the effect of a norm depend on the structure?
    effect: setup:norm

# The stories gave no numbers, so these words are our reading of them.
probability_words: [rare, usual]
labels:
  setup: &setups {JC: conjunctive, OD: disjunctive}
  structure: *setups
  norm: {Ab: abnormal, Ac: abnormal, N: normal, I: normal}
  p_focal: {Ab: rare, Ac: rare, N: usual, I: usual}
pooled: [structure, p_focal] # they repeat the factors, for the theories
