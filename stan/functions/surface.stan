/**
 * Squared-exponential kernel along one axis.
 *
 * The jitter grows along the diagonal: a constant one leaves the smallest
 * eigenvalues tied, and eigenvectors have no gradient at a tie.
 */
matrix axis_kernel(data array[] real levels, real rho, data vector jitter) {
  return add_diag(gp_exp_quad_cov(levels, 1.0, rho), jitter);
}

/** Covariance of one or two responses: diag(scale) * Omega * diag(scale). */
matrix response_covariance(vector scale, row_vector omega) {
  int R = rows(scale);
  matrix[R, R] Omega = identity_matrix(R);
  if (R == 2) {
    Omega[1, 2] = omega[1];
    Omega[2, 1] = omega[1];
  }
  return Omega .* (scale * scale');
}

/**
 * kron(C, B, A)' * x without forming the product. Each step multiplies along
 * the index of x that varies fastest, and leaves the next index in its place.
 */
vector kronecker_rotate(matrix A, matrix B, matrix C, vector x) {
  int n = rows(x);
  matrix[n %/% rows(A), rows(A)] xA = to_matrix(x, rows(A), n %/% rows(A))' * A;
  matrix[n %/% rows(B), rows(B)] xAB = to_matrix(xA, rows(B), n %/% rows(B))' * B;
  return to_vector(to_matrix(xAB, rows(C), n %/% rows(C))' * C);
}

/**
 * Turn z into a surface whose prior is Normal(0, kron(K_c, K_b, K_a)).
 * Returns the surface, and its log prior density plus the log Jacobian.
 *
 * The eigenvectors of a Kronecker product are the products of its factors', so
 * three small decompositions replace one large one. z stays in the basis of
 * the cells and is rotated here, so that their arbitrary signs cancel.
 */
tuple(vector, real) kronecker_surface(vector z, data vector working,
                                      matrix K_a, matrix K_b, matrix K_c) {
  int n = rows(z);
  tuple(matrix[rows(K_a), rows(K_a)], vector[rows(K_a)]) A = eigendecompose_sym(K_a);
  tuple(matrix[rows(K_b), rows(K_b)], vector[rows(K_b)]) B = eigendecompose_sym(K_b);
  tuple(matrix[rows(K_c), rows(K_c)], vector[rows(K_c)]) C = eigendecompose_sym(K_c);
  vector[n] prior_sd = to_vector(to_vector(sqrt(A.2) * sqrt(B.2)') * sqrt(C.2)');

  tuple(vector[n], real) rotated
    = near_posterior(kronecker_rotate(A.1, B.1, C.1, z),
                     kronecker_rotate(A.1, B.1, C.1, working), prior_sd);
  return (kronecker_rotate(A.1', B.1', C.1', rotated.1), rotated.2);
}
