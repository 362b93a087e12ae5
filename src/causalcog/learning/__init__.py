"""Learning causal graphs: the ideal learner and the analyses of people's responses."""
