// The learning curves of Nam et al.: correct ~ condition:trial + (1 | participant).
// All conditions share one intercept, the accuracy before any evidence.
functions {
  #include functions/near_posterior.stan
}
data {
  int<lower=1> N; // rows: one for each participant, condition and trial number
  int<lower=1> P; // participants
  int<lower=1> C; // conditions
  int<lower=1> K; // cells: one for each condition and trial number
  array[N] int<lower=1, upper=P> participant;
  array[N] int<lower=1, upper=K> cell;
  matrix[K, C] trial; // the trial number, in its condition's column
  vector<lower=0>[N] total; // responses
  vector<lower=0>[P] correct_by_participant;
  vector<lower=0>[K] correct_by_cell;

  real<lower=0> prior_intercept_sd, prior_slope_sd, prior_participant_sd;

  // From the pilot. These shape the sampler's space and leave the posterior alone.
  vector<lower=0>[P] precision; // of each participant's overall logit
  vector[P] overall_logit;
  matrix[P, C] mean_trial;
  vector[C + 2] centre;
  matrix[C + 2, C + 2] spread;
  matrix[P, C + 2] coupling;
}
transformed data {
  vector[P] unit = sqrt(precision);
}
parameters {
  vector[C + 2] u; // intercept, slopes and SD, about standard normal
  vector[P] z; // the participants' effects, about standard normal
}
transformed parameters {
  real intercept;
  vector[C] slope;
  real participant_sd;
  vector[P] effect;
  real log_prior_effect;
  {
    vector[C + 2] free = centre + spread * u;
    intercept = free[1];
    slope = segment(free, 2, C);
    participant_sd = lower_bound_jacobian(free[C + 2], 0);

    vector[P] unexplained = overall_logit - intercept - mean_trial * slope;
    tuple(vector[P], real) scaled
      = near_posterior(z + coupling * u, unit .* unexplained, unit * participant_sd);
    effect = scaled.1 ./ unit;
    log_prior_effect = scaled.2;
  }
}
model {
  intercept ~ normal(0, prior_intercept_sd);
  slope ~ normal(0, prior_slope_sd);
  participant_sd ~ normal(0, prior_participant_sd);
  target += log_prior_effect;

  // The binomial log likelihood. Odds multiply, so each row costs one logarithm and no more.
  vector[P] start = intercept + effect;
  vector[K] gain = trial * slope;
  target += dot_product(correct_by_participant, start) + dot_product(correct_by_cell, gain)
            - dot_product(total, log1p(exp(start)[participant] .* exp(gain)[cell]));
}
