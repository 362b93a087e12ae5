"""Posterior draws on disk, in ArviZ's layout."""

from pathlib import Path

import numpy as np
import xarray as xr

from causalcog.files import atomic


def save_draws(draws: xr.DataTree, path: Path | str) -> None:
    """Write the draws to a NetCDF file, which appears whole or not at all."""
    # Built in memory: HDF5 reports a full disk obscurely, and cannot lock on some clusters.
    with atomic(path) as scratch:
        scratch.write_bytes(draws.to_netcdf(engine="h5netcdf"))


def load_posterior(path: Path | str | None) -> xr.Dataset:
    """Read the posterior group of a file that `save_draws` wrote."""
    assert path, "the analysis does not declare that it needs the posterior"
    with Path(path).open("rb") as file:
        return xr.load_dataset(file, group="posterior", engine="h5netcdf")


def pooled(draws: xr.DataArray) -> np.ndarray:
    """Return a variable's draws with all chains joined along the first axis."""
    return draws.to_numpy().reshape(draws.sizes["chain"] * draws.sizes["draw"], *draws.shape[2:])
