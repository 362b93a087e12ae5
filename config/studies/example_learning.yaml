# Ideal learners who sometimes lapse, in Nam et al.'s design.
name: example_learning
kind: learning
title: Learning from observations and explanations
files:
  - simulate: {participants: 90, lapse: 0.3}
conditions: {observations: observations, explanations: explanations, both: both}
