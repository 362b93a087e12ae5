/**
 * Cumulative logit log likelihood of every answer in a set of cells.
 *
 *   P(y <= k) = inv_logit(cutpoints[k] - f)
 *
 * counts[k] has each cell's number of answers at point k. Two points make it a
 * logistic regression.
 */
real ordinal_cells(vector f, vector cutpoints, data array[] vector counts) {
  vector[rows(f)] odds = exp(f);
  real total = 0;
  for (k in 1 : rows(cutpoints)) {
    total += dot_product(counts[k + 1], f) - sum(counts[k + 1]) * cutpoints[k]
             - dot_product(counts[k] + counts[k + 1], log1p(odds * exp(-cutpoints[k])));
    if (k > 1) {
      total += sum(counts[k]) * log1m_exp(cutpoints[k - 1] - cutpoints[k]);
    }
  }
  return total;
}
