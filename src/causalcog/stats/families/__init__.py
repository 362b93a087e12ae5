"""How each kind of answer follows from a latent value."""
