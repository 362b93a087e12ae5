"""The devices that people learn about, and the evidence that they give."""
