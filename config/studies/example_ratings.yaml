# Ratings from people who follow the necessity-sufficiency model, in O'Neill et al.'s design.
name: example_ratings
kind: ratings
title: Judgment and confidence
files:
  - simulate: {theory: necessity_sufficiency, participants: 600, inattentive: 0.05, effect: 0.5}
keep:
  - {column: attention, is: "Yes.", reason: did not confirm paying attention}
describe: {age: age, sex: sex}
