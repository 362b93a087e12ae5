name: oneill2021
kind: ratings
title: Confidence in causal judgment (O'Neill et al., 2021)
credit: >-
  Data from Kevin O'Neill, Paul Henne, John Pearson and Felipe De Brigard, "Measuring and
  Modeling Confidence in Human Causal Judgment", under the MIT licence.
files:
  - url: https://raw.githubusercontent.com/kevingoneill/causation-confidence/7c61604f7ede252aa595d06390a6bc1c06779095/analyses/data/data-processed.csv
    sha256: ed368a6dfd1662e7777b1617d12ea9f136da1fbaf01746c8d61ebd2dbe6d2244
columns: {participant: id, p_focal: p_C, p_alternate: p_A, judgment: cause, confidence: conf}
labels:
  structure: {con: conjunctive, dis: disjunctive}
keep:
  - {column: attn_check, is: "Yes.", reason: did not confirm paying attention}
requires: [theories, predictions, surfaces]
describe: {age: age, sex: sex, minutes: duration}

# The paper's model, from its Appendix C. That leaves the lower cutpoint's prior flat;
# the default, Normal(0, 10), is negligible beside these data.
priors: {rho_shape: 4, rho_scale: 0.5, alpha_sd: 2, omega_eta: 3, phi_sd: 1, gap_sd: 3}
repeated_measures: ignore

# The comparison of theories in the journal version (O'Neill et al., 2024).
stability: 0
theory_fit:
  subjective_probabilities: true
  by_structure: true
  priors: {intercept_sd: 0.5, slope_sd: 0.5, log_precision_sd: 0.66, cutpoint_sd: 1}
published: ../published/oneill2021.yaml
