"""Draws the figures of every analysis that ran."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.plotting import Captioned, save_figure
from causalcog.progress import Progress


def saved(drawn: Captioned, folder: Path, simulated: bool, section: str = "") -> dict:
    """Save a figure in `folder`, and return its name, section, width and caption."""
    save_figure(drawn.figure, folder / drawn.name, simulated)
    return {
        "name": drawn.name,
        "section": section,
        "inches": drawn.figure.get_figwidth(),
        "caption": "Simulated data. " * simulated + drawn.caption,
    }


def draw_figures(
    modules: Mapping[str, ModuleType], inputs: Inputs, folder: Path, gallery: Path
) -> list[dict]:
    """Save each figure in `folder`, and describe each as `saved` does.

    `modules` are the `figures` modules, by section. The `gallery` gets a copy of each PNG, because
    Snakemake's own report shows only what a rule declares.
    """
    progress, captions = Progress("drawing", len(modules)), []
    gallery.mkdir(parents=True)
    for section, module in modules.items():
        for drawn in module.figures(inputs):
            captions.append(saved(drawn, folder, inputs.design.simulated, section))
            shutil.copy(folder / f"{drawn.name}.png", gallery)
        progress.advance()
    return captions
