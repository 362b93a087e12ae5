# A wide Qualtrics export: one row a person, and columns for each vignette.
# To read your own, replace the `simulate` line with `- path: export.csv`.
name: qualtrics_example
kind: ratings
title: A wide Qualtrics export
files:
  - simulate: {layout: qualtrics, participants: 500, inattentive: 0.05, effect: 0.5}
columns:
  participant: ResponseId
  judgment: "{vignette}_{structure}_cause_1"
  confidence: "{vignette}_{structure}_conf_1"
  p_focal: "{vignette}_probC"
  p_alternate: "{vignette}_probA"
labels:
  structure: {con: conjunctive, dis: disjunctive}
scales: {p_focal: [0, 10], p_alternate: [0, 10]}
keep:
  - {column: AttnCheck, is: "Yes.", reason: did not confirm paying attention}
describe: {age: Age, sex: Sex, seconds: Duration (in seconds)}
