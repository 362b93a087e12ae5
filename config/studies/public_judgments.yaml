# Six public experiments on causal judgment. To score a theory on them, list this under `studies`.
name: public_judgments
kind: collection
title: Six public experiments on causal judgment
studies: [oneill2021, morris2019, kominsky2019, graded_causation, partial_causation, kirfel2024]
questions:
  - ask: Does the effect of a norm depend on the structure?
    effect: setup:norm
