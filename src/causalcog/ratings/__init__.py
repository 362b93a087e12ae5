"""Studies of causal judgment and confidence: cleaning, theory fits and the Gaussian process."""
