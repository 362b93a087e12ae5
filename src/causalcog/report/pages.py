"""A study's report, and the index of reports. Each is one file that needs no network."""

import base64
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from causalcog import prose
from causalcog.audit.published import load_published
from causalcog.labels import label
from causalcog.report import learning, ratings, summary
from causalcog.report.captions import CAPTIONS, FIT_CHECKS
from causalcog.report.provenance import provenance
from causalcog.study.schema import Study
from causalcog.tables import Tables

MAX_ROWS = 300  # of one table on a page; its file has them all
HEADINGS = {
    "low95": "95% from",
    "high95": "95% to",
    "low66": "66% from",
    "high66": "66% to",
    "max_rhat": "Largest R-hat",
    "min_ess_bulk": "Least bulk ESS",
    "min_ess_tail": "Least tail ESS",
    "p_best": "P(best)",
    "p_better": "P(better)",
    "sha256": "SHA-256",
    **{name: name for name in ("n", "p", "r")},
    **{name: name.upper() for name in ("sd", "se", "icc")},
}

TEMPLATES = Environment(
    loader=PackageLoader("causalcog.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"cell": prose.cell, "heading": lambda name: HEADINGS.get(name) or label(name)}
TEMPLATES.tests["numeric"] = pd.api.types.is_numeric_dtype


def report_page(study: Study, tables: Tables, figures: Path, seed: int, resamples: int) -> str:
    kind = {"ratings": ratings, "learning": learning}[study.kind]
    analysis = kind.methods(study, tables, resamples)
    images = {
        name: base64.b64encode(path.read_bytes()).decode()
        for name in CAPTIONS
        if (path := figures / f"{name}.png").exists()
    }
    sample, converged = summary.sample(tables), list(summary.convergence(tables))
    checks = [*converged, *summary.prior_conflicts(tables), *kind.fit_checks(study, tables)]
    return TEMPLATES.get_template("report.html").render(
        study=study,
        title=f"{study.title or study.name}{' (simulated data)' if study.simulated else ''}",
        findings=[*kind.findings(tables)],
        sample=sample,
        checks=checks,
        trust=summary.trust(tables) if converged else "",
        audit=[*summary.audit(tables)],
        audit_note=load_published(study.published).note if study.published else "",
        methods=" ".join([sample, analysis, *summary.sampling(tables), *converged]),
        provenance=provenance(seed),
        tables=tables,
        table_titles=kind.TABLES,
        max_rows=MAX_ROWS,
        images=images,
        captions=CAPTIONS,
        fit_figures=FIT_CHECKS,
    )


def index_page(results: Path) -> str:
    """Links every report in the folder, from this run or an earlier one."""
    titles = {}
    for report in sorted(results.glob("*/report.html")):
        with report.open(encoding="utf-8") as page:
            heading = next((line for line in page if line.startswith("<title>")), "")
        titles[report.parent.name] = Markup(heading).striptags()
    return TEMPLATES.get_template("index.html").render(title="Studies", studies=titles)
