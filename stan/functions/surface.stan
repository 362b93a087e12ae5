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

/** As near_posterior, for effects that the data see with this precision matrix. */
tuple(vector, real) near_joint_posterior(vector z, vector evidence, vector prior_sd,
                                         matrix precision) {
  matrix[rows(z), rows(z)] L
    = cholesky_decompose(add_diag(precision .* (prior_sd * prior_sd'), 1));
  vector[rows(z)] e
    = mdivide_right_tri_low((mdivide_left_tri_low(L, prior_sd .* evidence) + z)', L)';
  return (prior_sd .* e, -0.5 * dot_self(e) - sum(log(diagonal(L))));
}

/**
 * Turn z into a surface whose prior is Normal(0, kron(K_c, K_b, K_a)).
 * Returns the surface, and its log prior density plus the log Jacobian.
 *
 * The eigenvectors of a Kronecker product are the products of its factors', so
 * three small decompositions replace one large one. z stays in the basis of
 * the cells and is rotated here, so that their arbitrary signs cancel.
 *
 * When all cells are about equally informative, the components stay independent
 * after seeing the data. When they are not, as with a block of empty cells, the
 * smoothest components do not. `joint` lists those, and `single` the others.
 */
tuple(vector, real) kronecker_surface(vector z, matrix K_a, matrix K_b, matrix K_c,
                                      vector unit, data matrix working, data matrix pilot,
                                      data vector weight, data array[,] int grid,
                                      data array[,] int joint, data array[] int single) {
  int n = rows(z);
  tuple(matrix[rows(K_a), rows(K_a)], vector[rows(K_a)]) A = eigendecompose_sym(K_a);
  tuple(matrix[rows(K_b), rows(K_b)], vector[rows(K_b)]) B = eigendecompose_sym(K_b);
  tuple(matrix[rows(K_c), rows(K_c)], vector[rows(K_c)]) C = eigendecompose_sym(K_c);
  vector[n] prior_sd = to_vector(to_vector(sqrt(A.2) * sqrt(B.2)') * sqrt(C.2)');
  vector[n] rotated_z = kronecker_rotate(A.1, B.1, C.1, z);
  matrix[rows(unit), rows(unit)] scaled_C = diag_pre_multiply(unit, C.1);
  vector[n] evidence = kronecker_rotate(A.1, B.1, scaled_C, to_vector(working));

  vector[n] component;
  tuple(vector[size(single)], real) rough
    = near_posterior(rotated_z[single], evidence[single], prior_sd[single]);
  component[single] = rough.1;
  real log_density = rough.2;

  int K = size(joint[1]);
  if (K > 0) {
    matrix[rows(weight), K] basis = A.1[grid[1], grid[1, joint[1]]]
                                    .* B.1[grid[2], grid[2, joint[1]]];
    matrix[K, K] precision = crossprod(diag_pre_multiply(sqrt(weight), basis));
    // `working` took the precision for the identity. This makes up the difference.
    matrix[K, rows(K_c)] correction = add_diag(precision, -1) * (basis' * (pilot * scaled_C));
    for (c in 1 : rows(K_c)) {
      tuple(vector[K], real) smooth
        = near_joint_posterior(rotated_z[joint[c]], evidence[joint[c]] + correction[ : , c],
                               prior_sd[joint[c]], precision);
      component[joint[c]] = smooth.1;
      log_density += smooth.2;
    }
  }
  return (kronecker_rotate(A.1', B.1', C.1', component), log_density);
}
