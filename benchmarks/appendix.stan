// O'Neill et al.'s model written straight from their Appendix C, with no shortcuts: one dense
// kernel over all cells, and one likelihood term a rating. The tests hold stan/ratings.stan to
// its log density, and the benchmark to its cost.
data {
  int S, R, I, J, N;
  vector[I] p_focal, jitter_focal;
  vector[J] p_alternate, jitter_alternate;
  array[N] int structure, response, cell;
  vector[N] y;
  real prior_rho_shape, prior_rho_scale, prior_alpha_sd, prior_omega_eta;
  real prior_phi_mean, prior_phi_sd, prior_low_mean, prior_low_sd, prior_gap_mean, prior_gap_sd;
}
parameters {
  array[S] vector<lower=0>[2] rho;
  array[S] vector<lower=0>[R] alpha;
  array[S] corr_matrix[R] Omega;
  vector<lower=0>[R] phi, gap;
  vector[R] low;
  array[S] matrix[I * J, R] eta;
}
model {
  array[S] matrix[I * J, R] f;
  for (s in 1 : S) {
    matrix[I * J, I * J] K;
    for (m in 1 : I * J) {
      for (n in 1 : I * J) {
        int i = (m - 1) %/% J + 1, j = (m - 1) % J + 1;
        int k = (n - 1) %/% J + 1, l = (n - 1) % J + 1;
        K[m, n] = (exp(-0.5 * square((p_focal[i] - p_focal[k]) / rho[s, 1]))
                   + (i == k) * jitter_focal[i])
                  * (exp(-0.5 * square((p_alternate[j] - p_alternate[l]) / rho[s, 2]))
                     + (j == l) * jitter_alternate[j]);
      }
    }
    f[s] = cholesky_decompose(K) * eta[s]
           * diag_pre_multiply(alpha[s], cholesky_decompose(Omega[s]))';
    rho[s] ~ inv_gamma(prior_rho_shape, prior_rho_scale);
    alpha[s] ~ normal(0, prior_alpha_sd);
    Omega[s] ~ lkj_corr(prior_omega_eta);
    to_vector(eta[s]) ~ std_normal();
  }
  phi ~ normal(prior_phi_mean, prior_phi_sd);
  low ~ normal(prior_low_mean, prior_low_sd);
  gap ~ normal(prior_gap_mean, prior_gap_sd);

  for (n in 1 : N) {
    int r = response[n];
    real latent = f[structure[n], cell[n], r];
    real above_low = inv_logit(latent - low[r]);
    real above_high = inv_logit(latent - low[r] - gap[r]);
    if (y[n] == 0) {
      target += log1m(above_low);
    } else if (y[n] == 1) {
      target += log(above_high);
    } else {
      target += log(above_low - above_high);
      target += beta_proportion_lpdf(y[n] | inv_logit(latent), phi[r]);
    }
  }
}
