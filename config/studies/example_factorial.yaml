# A 2 x 2 in six vignettes. To analyse your own, replace the `simulate` entry with `path: data.csv`.
name: example_factorial
kind: ratings
title: Norms and causal structure
files:
  - simulate:
      factors: {norm: [broken, kept], setup: [both needed, either enough]}
      means: [0.78, 0.45, 0.52, 0.58]
      participants: 160
      ratings_each: 6
      points: 101
      confidence: false
      inattentive: 0.05
      scale_use: 0.25
      midpoint: 0.07
factors: [setup, norm]
questions:
  - ask: Does the effect of breaking a norm depend on whether both causes were needed?
    effect: setup:norm
scales: {judgment: [0, 100]}
keep:
  - {column: attention, is: "Yes.", reason: did not confirm paying attention}
