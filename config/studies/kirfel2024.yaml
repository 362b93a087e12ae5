name: kirfel2024
kind: ratings
title: Explanations and the interventions on offer (Kirfel et al., 2024)
credit: >-
  Data from Kirfel, Harding, Shin, Wu, Icard and Gerstenberg (2024), "Do as I explain:
  Explanations communicate optimal interventions".
files:
  - url: https://raw.githubusercontent.com/cicl-stanford/explanation_intervention/06466f4f10d7a214346ee6a3bf95a1262276733d/data/raw/explanation_selection_positive_outcome_study_2-responses.csv
    sha256: e431a5dbed70cc4ff4e9d8e85b4f80d9ef1512103892458d7d046fa94a2187e4
    prepare: kirfel2024.py
    constants: {intervention: hard, outcome: good}
  - url: https://raw.githubusercontent.com/cicl-stanford/explanation_intervention/06466f4f10d7a214346ee6a3bf95a1262276733d/data/raw/explanation_selection_negative_outcome-responses.csv
    sha256: 2f0b036ac192f47858813d6f20208125ed361ee18a24307684fab2fab541f9cb
    prepare: kirfel2024.py
    constants: {intervention: hard, outcome: bad}
  - url: https://raw.githubusercontent.com/cicl-stanford/explanation_intervention/06466f4f10d7a214346ee6a3bf95a1262276733d/data/raw/pressbutton_positivecondition-responses.csv
    sha256: b1509c9c6b1afa05a359b65112c09d905389207b7a1d8b4074918f4e717407b2
    prepare: kirfel2024.py
    constants: {intervention: soft, outcome: good}
  - url: https://raw.githubusercontent.com/cicl-stanford/explanation_intervention/06466f4f10d7a214346ee6a3bf95a1262276733d/data/raw/pressbutton_negativecondition-responses.csv
    sha256: b9e9a5a38ee8a79a7cbaa0b4ff26e628fc13533443c16f739bc592d4f0c4c606
    prepare: kirfel2024.py
    constants: {intervention: soft, outcome: bad}
  - url: https://raw.githubusercontent.com/cicl-stanford/explanation_intervention/06466f4f10d7a214346ee6a3bf95a1262276733d/data/raw/fixedintervention_positive-responses.csv
    sha256: f7bed6374a329bc996f7ffae644c54045d251c5881edbc0e0c8d4cffe45d0419
    prepare: kirfel2024.py
    constants: {intervention: fixed, outcome: good}
  - url: https://raw.githubusercontent.com/cicl-stanford/explanation_intervention/06466f4f10d7a214346ee6a3bf95a1262276733d/data/raw/fixedintervention_negative-responses.csv
    sha256: 181426fd0c3acf5188a947336eea1886337baf0b989ab9aec8b1f66fda95e9c4
    prepare: kirfel2024.py
    constants: {intervention: fixed, outcome: bad}
shared_ids: true # one person answered twice, and both answers are kept
columns: {participant: workerid}
factors: [intervention, outcome, structure]
labels:
  intervention: {hard: hard, soft: soft, fixed: fixed}
  choice: {orange: orange, blue: blue}
structures:
  conjunctive:
    equations: E = orange and blue
    probabilities: {orange: 0.2, blue: 0.8}
    actual: {orange: 1, blue: 1}
  disjunctive:
    equations: E = orange or blue
    probabilities: {orange: 0.2, blue: 0.8}
    actual: {orange: 1, blue: 1}
questions:
  - ask: Does the kind of intervention on offer change the explanation, in ways that depend on the outcome?
    effect: intervention:outcome
  - ask: Does it change how often the rare switch is cited for a bad outcome that needed both?
    response: orange
    effect: intervention
    where: {outcome: bad, structure: conjunctive}
  - ask: Is the rare switch cited more where both were needed?
    response: orange
    effect: structure
