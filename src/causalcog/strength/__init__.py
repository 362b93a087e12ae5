"""Binary structural models, and the causal strength that each theory gives a cause."""
