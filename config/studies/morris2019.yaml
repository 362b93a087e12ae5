name: morris2019
kind: ratings
title: Causal selection in a conjunctive structure (Morris et al., 2019)
credit: >-
  Data from Adam Morris, Jonathan Phillips, Tobias Gerstenberg and Fiery Cushman, "Quantitative
  causal selection patterns in token causation".
files:
  - url: https://raw.githubusercontent.com/adammmorris/causality/2d220281e6945ab72e51a2f2adfe48013fb9d3d7/data_con.csv
    sha256: a4a82c4c1755fec47179d7da19c35751017f4b24d120dcdba0f24b003a7eba81
    constants: {structure: conjunctive}
columns: {participant: subject, judgment: rating, p_focal: green_prob, p_alternate: blue_prob}
scales: {judgment: [0, 8], p_focal: [0, 10], p_alternate: [0, 10]}
missing: [-1]
