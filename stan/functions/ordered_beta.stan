/**
 * Ordered beta log likelihood (Kubinec) of every rating in a set of cells.
 *
 *   P(y = 0) = 1 - inv_logit(f - low)
 *   P(y = 1) = inv_logit(f - high)
 *   otherwise y ~ Beta(mu * phi, (1 - mu) * phi), with mu = inv_logit(f)
 *
 * Ratings in a cell share f, so five sums stand for all of them and the cost
 * does not depend on the number of participants. An empty cell is all zeros.
 */
real ordered_beta_cells(vector f, real phi, real low, real high,
                        data vector zeros, data vector ones,
                        data vector inside, data vector log_y,
                        data vector log_1my) {
  // One exponential serves all three logistic functions.
  vector[rows(f)] odds = exp(f);
  vector[rows(f)] b = phi ./ (1 + odds);
  vector[rows(f)] a = b .* odds;

  real which_part = dot_product(inside + ones, f)
                    - sum(inside) * (low - log1m_exp(low - high))
                    - sum(ones) * high
                    - dot_product(zeros + inside, log1p(odds * exp(-low)))
                    - dot_product(ones + inside, log1p(odds * exp(-high)));
  real where_inside = sum(inside) * lgamma(phi)
                      - dot_product(inside, lgamma(a))
                      - dot_product(inside, lgamma(b))
                      + dot_product(log_y, a) + dot_product(log_1my, b)
                      - sum(log_y + log_1my);
  return which_part + where_inside;
}
