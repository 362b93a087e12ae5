"""Each fast program is its plain model, once the change of variables is accounted for."""

import cmdstanpy
import numpy as np
import pytest
from helpers import grid_design, simulated_learning, simulated_ratings
from scipy import stats
from scipy.special import expit

from benchmarks import appendix
from causalcog.errors import UserError
from causalcog.learning.curves import fit as curves
from causalcog.learning.curves.scores import Scores
from causalcog.ratings.surface.fit import cell_sums, fit_ratings, set_up
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import kernels
from causalcog.ratings.surface.normal_approximation import joint_first
from causalcog.stats.stan.compile import compile_program
from causalcog.stats.stan.draws import load_posterior
from causalcog.stats.stan.runner import SCALED, Runner, Setup, save_if_converged
from causalcog.study.design import Response
from causalcog.study.priors import LearningPriors, RatingsPriors
from causalcog.study.sampler import Sampler
from causalcog.study.simulations import TENTHS

pytestmark = pytest.mark.heavy


def stan_data(runner, trials, priors, design=None):
    design = design or grid_design(trials)
    grid = Grid.of(trials, design)
    return set_up(runner, cell_sums(trials, design, grid, False), grid.levels, design, priors).data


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
    data = stan_data(ratings_runner, trials, priors)
    data |= joint_first(data["I"] * data["J"], np.array(joint, dtype=int))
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
        rows = appendix.appendix_data(trials, grid_design(trials), data)
        return plain.log_prob(point, rows, jacobian=False, sig_figs=17)["lp__"][0]

    assert np.ptp(discrepancies(ratings_runner.model, data, plain_point, plain_density)) < 1e-4


def test_an_ordinal_likelihood_is_a_cumulative_logit_beside_a_slider(ratings_runner):
    """Moving an answer between two points changes the density by the ratio of their chances."""
    trials = simulated_ratings()
    trials["judgment"] = (4 * trials["judgment"]).round() / 4
    design = grid_design(trials)
    design.responses["judgment"] = Response(kind="ordinal", points=5, anchor=2)
    data, model = stan_data(ratings_runner, trials, RatingsPriors(), design), ratings_runner.model
    point = dict(zip("zu", map(np.random.default_rng(1).standard_normal, data["coupling"].shape)))
    values = model.sample(
        data,
        chains=1,
        inits=point,
        fixed_param=True,
        iter_sampling=1,
        sig_figs=17,
        show_progress=False,
    )
    cutpoints = np.cumsum(np.r_[0, values.steps[0]])
    chances = np.diff(expit(cutpoints - cutpoints[2] - values.f[0, 1, 0, 3]), prepend=0, append=1)
    before = model.log_prob(point, data, sig_figs=17)["lp__"][0]
    for at, chance in enumerate(chances):
        more = data["counts"].copy()
        more[1, at, 3] += 1
        assert model.log_prob(point, data | {"counts": more}, sig_figs=17)["lp__"][
            0
        ] - before == pytest.approx(np.log(chance))


def test_an_ordinary_program_needs_no_pilot(ratings_runner):
    """The plain model, which adapts its own metric, agrees with the fast one."""
    trials = simulated_ratings(
        structures=["conjunctive"], p_alternate=[0.5], confidence=False, participants=15
    )
    priors, design = (
        RatingsPriors(alpha_sd=0.3, rho_shape=10, rho_scale=3, low_sd=3),
        grid_design(trials),
    )
    data = appendix.appendix_data(trials, design, stan_data(ratings_runner, trials, priors))
    plain = Runner(compile_program(appendix.SOURCE), ratings_runner.sampler, seed=1)
    fit = plain.sample("plain", Setup(data), {"phi": ["response"]}, {"response": ["judgment"]})
    fast = fit_ratings(ratings_runner, trials, design, priors, "ignore").draws["posterior"]["phi"]
    assert fit.diagnostics.converged
    assert float(fit.draws["posterior"]["phi"].mean()) == pytest.approx(
        float(fast.mean()), abs=0.15 * float(fast.std())
    )


def test_chains_that_are_only_short_are_carried_on(ratings_runner):
    trials, runner = (
        simulated_ratings(),
        Runner(ratings_runner.executable, Sampler(chains=4, warmup=150, draws=250), seed=1),
    )
    settings = fit_ratings(
        runner, trials, grid_design(trials), RatingsPriors(), "weight"
    ).diagnostics.settings
    assert settings["attempt"] == 1
    assert settings["draws"] > 250


def test_the_curves_are_a_plain_mixed_logit(learning_runner):
    scores = Scores.of(simulated_learning(), ["observations", "explanations", "both"])
    data, rows = curves.set_up(learning_runner, scores, LearningPriors()).data, scores.rows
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
        fit_ratings(ratings_runner, trials, grid_design(trials), priors, "weight")
        for priors in (RatingsPriors(), RatingsPriors(phi_sd=1))
    )
    assert wide.diagnostics.converged
    low, high = np.quantile(wide.draws["posterior"]["phi"], [0.025, 0.975])
    assert low < 15 < high < 2 * low
    assert np.quantile(papers.draws["posterior"]["phi"], 0.975) < 15


def test_a_fit_that_cannot_converge_is_retried_then_refused(ratings_runner, tmp_path):
    runner = Runner(ratings_runner.executable, Sampler(chains=2, warmup=20, draws=10), seed=1)
    trials = simulated_ratings()
    fit = fit_ratings(runner, trials, grid_design(trials), RatingsPriors(), "weight")
    assert fit.diagnostics.settings["attempt"] == len(SCALED)
    with pytest.raises(UserError, match=r"did not converge.*bulk ESS is"):
        save_if_converged(fit, tmp_path / "posterior.nc")
    assert list(tmp_path.iterdir()) == [tmp_path / "unconverged.nc"]
    assert load_posterior(tmp_path / "unconverged.nc").sizes["draw"] == 10
