"""Draws the figures of every analysis that ran."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.plotting import save_figure
from causalcog.progress import Progress


def draw_figures(
    modules: Mapping[str, ModuleType], inputs: Inputs, folder: Path, gallery: Path
) -> list[dict[str, object]]:
    """Save each figure in `folder`, and return its name, section, width and caption.

    `modules` are the `figures` modules, by section. The `gallery` gets a copy of each PNG, because
    Snakemake's own report shows only what a rule declares.
    """
    progress, captions = Progress("drawing", len(modules)), []
    gallery.mkdir(parents=True)
    for section, module in modules.items():
        for name, figure, caption in module.figures(inputs):
            save_figure(figure, folder / name, inputs.design.simulated)
            shutil.copy(folder / f"{name}.png", gallery)
            about = {"name": name, "section": section, "inches": figure.get_figwidth()}
            captions.append(
                about | {"caption": "Simulated data. " * inputs.design.simulated + caption}
            )
        progress.advance()
    return captions
