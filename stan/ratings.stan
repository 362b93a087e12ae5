// The Gaussian process of O'Neill et al.: for each causal structure, a latent
// surface over P(focal) and P(alternate) with one output a response, observed
// through an ordered beta likelihood or, on a scale of few points, a cumulative
// logit. docs/methods.md has the equations.
functions {
  #include functions/near_posterior.stan
  #include functions/surface.stan
  #include functions/ordered_beta.stan
  #include functions/ordinal.stan
}
data {
  int<lower=1> S; // structures
  int<lower=1, upper=2> R; // responses
  int<lower=1> I; // levels of P(focal)
  int<lower=1> J; // levels of P(alternate), which varies fastest among cells
  array[I] real p_focal;
  array[J] real p_alternate;
  vector<lower=0>[I] jitter_focal;
  vector<lower=0>[J] jitter_alternate;

  int<lower=0, upper=R> B; // responses on a slider
  array[B] int<lower=1, upper=R> slider;
  // Counts of 0s, 1s and ratings between them, and two sums over the latter.
  array[S, B] vector[I * J] zeros, ones, inside, log_y, log_1my;

  array[R - B] int<lower=1, upper=R> ordinal;
  array[R - B] int<lower=2> points; // of each ordinal response's scale
  array[R - B] int<lower=1> anchor; // its cutpoint that is 0, which pins the level of f
  array[S, sum(points)] vector[I * J] counts; // at each point, one scale after the other

  real<lower=0> prior_rho_shape, prior_rho_scale, prior_alpha_sd, prior_omega_eta;
  real<lower=0> prior_phi_sd, prior_low_sd, prior_gap_sd, prior_step_sd;
  real prior_phi_mean, prior_low_mean, prior_gap_mean;

  // From the pilot. All but `kept` only shape the sampler's space.
  array[S] vector<lower=0>[R] precision_fixed; // of f in a typical cell, and
  array[S] vector<lower=0>[R] precision_by_phi; // the part that grows with 1 + phi
  array[S] matrix[I * J, R] working; // what the data alone say of f
  array[S] matrix[I * J, R] pilot; // f at the pilot's mode
  array[S] vector<lower=0>[I * J] weight; // each cell's precision beside the typical one
  int<lower=1, upper=I * J> M; // see kronecker_surface
  array[M] int<lower=1, upper=I * J> kept;
  int<lower=0, upper=M> K;
  vector[S * (2 * R + 1) + 3 * B + sum(points) - 2 * (R - B)] centre;
  matrix[rows(centre), rows(centre)] spread;
  matrix[S * R * M, rows(centre)] coupling;
}
transformed data {
  int C = sum(points) - 2 * (R - B); // steps between the ordinal cutpoints
  array[R - B] int first_point, first_step;
  for (o in 1 : R - B) {
    first_point[o] = 1 + sum(head(points, o - 1));
    first_step[o] = first_point[o] - 2 * (o - 1);
  }
  array[2, I * J] int grid; // each cell's level of P(alternate) and of P(focal)
  for (cell in 1 : I * J) {
    grid[ : , cell] = {(cell - 1) % J + 1, (cell - 1) %/% J + 1};
  }
}
parameters {
  vector[rows(centre)] u; // the hyperparameters, about standard normal
  vector[S * R * M] z; // the surfaces, about standard normal
}
transformed parameters {
  vector[B] phi; // beta precision
  vector[B] low; // lower cutpoint
  vector[B] gap; // upper cutpoint minus lower
  vector[C] steps; // from each ordinal cutpoint to the next
  matrix[S, 2] rho; // length-scale of each axis
  matrix[S, R] alpha; // marginal SD of each response
  matrix[S, R - 1] omega; // correlation between the responses
  array[S, R] vector[I * J] f;
  real log_prior_f = 0;
  {
    vector[rows(u)] free = centre + spread * u;
    matrix[B, 3] by_response = to_matrix(head(free, 3 * B), B, 3);
    matrix[S, 2 * R + 1] by_structure = to_matrix(free[3 * B + C + 1 : ], S, 2 * R + 1);

    phi = lower_bound_jacobian(by_response[ : , 1], 0);
    low = by_response[ : , 2];
    // Softplus is linear for a wide gap, where exp would bend the ridge along
    // which the data fix only the upper cutpoint.
    gap = log1p_exp(by_response[ : , 3]);
    jacobian += sum(log_inv_logit(by_response[ : , 3]));
    steps = lower_bound_jacobian(free[3 * B + 1 : 3 * B + C], 0);
    rho = lower_bound_jacobian(by_structure[ : , 1 : 2], 0);
    alpha = lower_bound_jacobian(by_structure[ : , 3 : 2 + R], 0);
    if (R == 2) {
      omega[ : , 1] = lower_upper_bound_jacobian(by_structure[ : , 5], -1, 1);
    }

    vector[R] by_phi = ones_vector(R);
    by_phi[slider] = 1 + phi;
    matrix[M, S * R] coupled = to_matrix(z + coupling * u, M, S * R);
    for (s in 1 : S) {
      // Each response is measured in units of a typical cell's noise.
      vector[R] unit = sqrt(precision_fixed[s] + precision_by_phi[s] .* by_phi);
      tuple(vector[R * I * J], real) surface
        = kronecker_surface(coupled[ : , (s - 1) * R + 1 : s * R],
                            axis_kernel(p_alternate, rho[s, 2], jitter_alternate),
                            axis_kernel(p_focal, rho[s, 1], jitter_focal),
                            response_covariance(alpha[s]' .* unit, omega[s]),
                            unit, working[s], pilot[s], weight[s], grid, kept, K);
      log_prior_f += surface.2;
      for (r in 1 : R) {
        f[s, r] = segment(surface.1, (r - 1) * I * J + 1, I * J) / unit[r];
      }
    }
  }
}
model {
  phi ~ normal(prior_phi_mean, prior_phi_sd);
  low ~ normal(prior_low_mean, prior_low_sd);
  gap ~ normal(prior_gap_mean, prior_gap_sd);
  steps ~ normal(0, prior_step_sd);
  to_vector(rho) ~ inv_gamma(prior_rho_shape, prior_rho_scale);
  to_vector(alpha) ~ normal(0, prior_alpha_sd);
  target += (prior_omega_eta - 1) * sum(log1m(square(omega))); // LKJ in two dimensions
  target += log_prior_f;

  for (s in 1 : S) {
    for (b in 1 : B) {
      target += ordered_beta_cells(f[s, slider[b]], phi[b], low[b], low[b] + gap[b],
                                   zeros[s, b], ones[s, b], inside[s, b],
                                   log_y[s, b], log_1my[s, b]);
    }
    for (o in 1 : R - B) {
      vector[points[o] - 1] cutpoints
        = append_row(0, cumulative_sum(steps[first_step[o] : first_step[o] + points[o] - 3]));
      target += ordinal_cells(f[s, ordinal[o]], cutpoints - cutpoints[anchor[o]],
                              segment(counts[s], first_point[o], points[o]));
    }
  }
}
