"""The Gaussian process. Nothing outside this folder knows a grid."""
