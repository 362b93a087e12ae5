"""The simulations behind docs/validation.md. `make validation` runs them."""
