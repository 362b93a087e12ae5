"""Each fast program is its plain model, once the change of variables is accounted for."""

import cmdstanpy
import numpy as np
import pytest
from helpers import simulated_learning, simulated_ratings
from scipy import stats
from scipy.special import expit

from benchmarks import appendix
from causalcog.errors import UserError
from causalcog.learning import curves
from causalcog.ratings.surface.fit import fit_ratings, stan_data
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import kernels
from causalcog.ratings.surface.normal_approximation import split_components
from causalcog.stats.stan.compile import compile_program
from causalcog.stats.stan.draws import load_posterior
from causalcog.stats.stan.runner import ATTEMPTS, Runner, require_convergence
from causalcog.study.priors import LearningPriors, RatingsPriors
from causalcog.study.sampler import Sampler
from causalcog.study.simulations import TENTHS

pytestmark = pytest.mark.heavy


def discrepancies(model, data, plain_point, plain_density):
    """Fast minus plain log density at random points. The Jacobian is by finite differences."""
    latent, shared = data["coupling"].shape

    def split(x):
        return {"u": x[:shared], "z": x[shared:]}

    def transform(x):
        run = model.sample(
            data, chains=1, inits=split(x), fixed_param=True, iter_sampling=1, sig_figs=17,
            show_progress=False,
        )  # fmt: skip
        return plain_point({name: draws[0] for name, draws in run.stan_variables().items()})

    found = []
    for x in np.random.default_rng(1).normal(0, 0.7, (3, shared + latent)):
        flat, point = transform(x)
        jacobian = [(transform(x + 1e-7 * unit)[0] - flat) / 1e-7 for unit in np.eye(len(x))]
        fast = model.log_prob(split(x), data, sig_figs=17)["lp__"][0]
        found.append(fast - plain_density(point) - np.linalg.slogdet(jacobian)[1])
    return np.array(found)


@pytest.mark.parametrize(
    ("design", "joint"),
    [({}, []), ({"structures": ["disjunctive"]}, [5, 2, 4]), ({"confidence": False}, [5, 3])],
)
def test_the_gaussian_process_is_the_papers(ratings_runner, design, joint):
    trials = simulated_ratings(p_alternate=[0.3, 0.8], participants=12, **design)
    trials = trials.query("p_focal > 0.2 or p_alternate > 0.3")  # leaves a cell empty
    priors = RatingsPriors(rho_shape=4, rho_scale=0.9, phi_sd=1)
    data = stan_data(ratings_runner, trials, priors, "ignore")
    data |= split_components(Grid.of(trials), np.array(joint, dtype=int))
    plain = cmdstanpy.CmdStanModel(exe_file=compile_program(appendix.SOURCE))

    def plain_point(fast):
        fast.setdefault("omega", np.empty((data["S"], 0)))
        point = {name: fast[name] for name in ("rho", "alpha", "phi", "low", "gap")}
        point["Omega"] = [[[1, w[0]], [w[0], 1]] if len(w) else [[1]] for w in fast["omega"]]
        point["eta"] = []
        for f, rho, alpha, omega in zip(fast["f"], fast["rho"], fast["alpha"], point["Omega"]):
            axes = (
                kernels(data[name], one)[0] for name, one in zip(("p_focal", "p_alternate"), rho)
            )
            cells = np.linalg.solve(np.linalg.cholesky(np.kron(*axes)), f.T)
            point["eta"].append(cells @ np.linalg.inv(alpha[:, None] * np.linalg.cholesky(omega)).T)
        free = [fast["omega"], *(value for name, value in point.items() if name != "Omega")]
        return np.concatenate([np.ravel(one) for one in free]), point

    def plain_density(point):
        rows = appendix.appendix_data(trials, data)
        return plain.log_prob(point, rows, jacobian=False, sig_figs=17)["lp__"][0]

    assert np.ptp(discrepancies(ratings_runner.model, data, plain_point, plain_density)) < 1e-4


def test_the_curves_are_a_plain_mixed_logit(learning_runner):
    scores = curves.Scores.of(simulated_learning(), ["observations", "explanations", "both"])
    data, rows = curves.stan_data(learning_runner, scores, LearningPriors()), scores.rows
    condition = rows["condition"].map(scores.conditions.index)

    def plain_point(fast):
        return np.concatenate([np.ravel(fast[name]) for name in curves.DIMS]), fast

    def plain_density(p):
        logit = p["intercept"] + p["slope"][condition] * rows["trial"] + p["effect"][rows["person"]]
        return (
            stats.norm.logpdf(p["intercept"], 0, 2.5)
            + stats.norm.logpdf(p["slope"]).sum()
            + stats.halfnorm.logpdf(p["participant_sd"])
            + stats.norm.logpdf(p["effect"], 0, p["participant_sd"]).sum()
            + stats.binom.logpmf(rows["correct"], rows["total"], expit(logit)).sum()
        )

    assert np.ptp(discrepancies(learning_runner.model, data, plain_point, plain_density)) < 1e-4


def test_default_priors_recover_phi_from_200_ratings(ratings_runner):
    design = {"p_focal": TENTHS, "p_alternate": TENTHS, "structures": ["conjunctive"]}
    trials = simulated_ratings(**design, participants=200, ratings_each=1, phi=15, confidence=False)
    wide, papers = (
        fit_ratings(ratings_runner, trials, priors)
        for priors in (RatingsPriors(), RatingsPriors(phi_sd=1))
    )
    assert wide.diagnostics.converged
    low, high = np.quantile(wide.draws["posterior"]["phi"], [0.025, 0.975])
    assert low < 15 < high < 2 * low
    assert np.quantile(papers.draws["posterior"]["phi"], 0.975) < 15


def test_a_fit_that_cannot_converge_is_retried_then_refused(ratings_runner, tmp_path):
    runner = Runner(ratings_runner.executable, Sampler(chains=2, warmup=20, draws=10), seed=1)
    fit = fit_ratings(runner, simulated_ratings(), RatingsPriors())
    assert fit.diagnostics.settings["attempt"] == len(ATTEMPTS)
    with pytest.raises(UserError, match=r"did not converge.*bulk ESS is"):
        require_convergence(fit, tmp_path / "kept.nc")
    assert load_posterior(tmp_path / "kept.nc").sizes["draw"] == 30
