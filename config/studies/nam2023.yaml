name: nam2023
kind: learning
title: Learning causal structures from observations and explanations (Nam et al., 2023)
credit: >-
  Data from Andrew Nam, Christopher Hughes, Thomas Icard and Tobias Gerstenberg, "Show and tell:
  Learning causal structures from observations and explanations", under the MIT licence.
files:
  - url: https://raw.githubusercontent.com/cicl-stanford/show_and_tell/0d699add8493eb21e7a1f12f5d55cd9668ec1e54/data/tables/df_trials.tsv
    sha256: e8f5ab2d5d30cefd5cdc5f7fbb98ec54ec8066a4787c18b8b0afb40f700ad900
    constants: {p_root: 0.5, p_nonroot: 0.1, p_edge: 0.9}
  - url: https://raw.githubusercontent.com/cicl-stanford/show_and_tell/0d699add8493eb21e7a1f12f5d55cd9668ec1e54/data/tables/df_subjects.tsv
    sha256: dfde26288f52ae23362e29a420985d07f0214ea545f9a23099237d974fa835ea
    join: participant
  - url: https://raw.githubusercontent.com/cicl-stanford/show_and_tell/0d699add8493eb21e7a1f12f5d55cd9668ec1e54/data/tables/df_demographics.tsv
    sha256: 7fdc97aba952532e12025657c7e4227533dbd7b9a1e2d773febf8b6327b8319b
    join: participant
columns:
  participant: pid
  set: setIndex
  trial: obsIndex
  true_AB: edgeAB.true
  true_AC: edgeAC.true
  true_BC: edgeBC.true
  response_AB: edgeAB.response
  response_AC: edgeAC.response
  response_BC: edgeBC.response
  active_A: activations.A
  active_B: activations.B
  active_C: activations.C
  explanation_x: explanation.node1
  explanation_y: explanation.node2
  explanation_active: explanation.nodes_active
  explanation_positive: explanation.cause
labels:
  condition: {activations: observations}
# The file stores both kinds of evidence for everyone. This says what each condition saw.
conditions: {observations: observations, explanations: explanations, both: both}
missing: [DATA_EXPIRED, CONSENT_REVOKED]
keep:
  - {column: completed, is: true, reason: did not complete}
requires: [replay, curves]
describe: {age: Age, sex: Sex, ethnicity: Ethnicity simplified}
repeated_measures: ignore # as in the paper's learning curves
published: ../published/nam2023.yaml
