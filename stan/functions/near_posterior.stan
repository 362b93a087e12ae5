/**
 * Turn z into independent effects whose priors are Normal(0, prior_sd).
 * Returns the effects, and their log prior density plus the log Jacobian.
 *
 * Were `working` the effects plus unit normal noise, each whitened effect e
 * would have the posterior Normal(shrink^2 * prior_sd * working, shrink).
 * Writing e as that mean plus that SD times z makes z nearly standard normal,
 * whether prior or data dominate, so there is no funnel. It is only a change
 * of variables: poor working values cost speed, never correctness.
 */
tuple(vector, real) near_posterior(vector z, vector working, vector prior_sd) {
  vector[rows(z)] shrink = inv_sqrt(1 + square(prior_sd));
  vector[rows(z)] e = shrink .* (shrink .* prior_sd .* working + z);
  real log_jacobian = sum(log(shrink));
  return (prior_sd .* e, -0.5 * dot_self(e) + log_jacobian);
}
