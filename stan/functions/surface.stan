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

/** The eigenvectors and eigenvalues of a kernel, with signs that do not jump between steps. */
tuple(matrix, vector) axis_components(matrix kernel) {
  tuple(matrix[rows(kernel), rows(kernel)], vector[rows(kernel)]) found
    = eigendecompose_sym(kernel);
  for (k in 1 : rows(kernel)) {
    if (found.1[1, k] < 0) {
      found.1[ : , k] = -found.1[ : , k];
    }
  }
  return found;
}

/**
 * Turn z into a surface whose prior is Normal(0, kron(K_c, K_b, K_a)).
 * Returns the surface, and its log prior density plus the log Jacobian.
 *
 * The eigenvectors of a Kronecker product are the products of its factors', so
 * three small decompositions replace one large one. z has a row for each of the
 * `kept` components of a surface, and a column for each response. Any other
 * component is too small for the data to see, and is left at zero.
 *
 * When all cells are about equally informative, the components stay independent
 * after seeing the data. When they are not, as with a block of empty cells, the
 * smoothest components do not. Those are the first K that are kept.
 */
tuple(vector, real) kronecker_surface(matrix z, matrix K_a, matrix K_b, matrix K_c,
                                      vector unit, data matrix working, data matrix pilot,
                                      data vector weight, data array[,] int grid,
                                      data array[] int kept, data int K) {
  int M = rows(z);
  int R = cols(z);
  tuple(matrix[rows(K_a), rows(K_a)], vector[rows(K_a)]) A = axis_components(K_a);
  tuple(matrix[rows(K_b), rows(K_b)], vector[rows(K_b)]) B = axis_components(K_b);
  tuple(matrix[R, R], vector[R]) C = eigendecompose_sym(K_c);
  matrix[M, R] prior_sd = (sqrt(A.2)[grid[1, kept]] .* sqrt(B.2)[grid[2, kept]]) * sqrt(C.2)';
  // The responses' eigenvectors can turn quickly, so z does not turn with them.
  matrix[M, R] rotated_z = z * C.1;
  matrix[R, R] scaled_C = diag_pre_multiply(unit, C.1);
  matrix[M, R] evidence
    = to_matrix(kronecker_rotate(A.1, B.1, scaled_C, to_vector(working)), rows(weight), R)[kept];

  matrix[rows(weight), R] component = rep_matrix(0, rows(weight), R);
  tuple(vector[(M - K) * R], real) rough
    = near_posterior(to_vector(rotated_z[K + 1 : ]), to_vector(evidence[K + 1 : ]),
                     to_vector(prior_sd[K + 1 : ]));
  component[kept[K + 1 : ]] = to_matrix(rough.1, M - K, R);
  real log_density = rough.2;

  if (K > 0) {
    array[K] int joint = head(kept, K);
    matrix[rows(weight), K] basis = A.1[grid[1], grid[1, joint]] .* B.1[grid[2], grid[2, joint]];
    matrix[K, K] precision = crossprod(diag_pre_multiply(sqrt(weight), basis));
    // `working` took the precision for the identity. This makes up the difference.
    matrix[K, R] correction = add_diag(precision, -1) * (basis' * (pilot * scaled_C));
    for (c in 1 : R) {
      tuple(vector[K], real) smooth
        = near_joint_posterior(rotated_z[1 : K, c], evidence[1 : K, c] + correction[ : , c],
                               prior_sd[1 : K, c], precision);
      component[joint, c] = smooth.1;
      log_density += smooth.2;
    }
  }
  return (kronecker_rotate(A.1', B.1', C.1', to_vector(component)), log_density);
}
