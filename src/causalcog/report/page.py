"""A study's report: one file that needs no network, and whose first screen is the answer."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from causalcog.analyses.declaration import Section
from causalcog.analyses.given import Given
from causalcog.grammar import listed
from causalcog.presentation.labels import label
from causalcog.presentation.prose import number
from causalcog.report.display import for_readers, left_out_table, sample_sentence
from causalcog.report.provenance import provenance
from causalcog.report.templating import TEMPLATES

MAX_SENTENCES = 5  # on the first screen
MAX_ROWS = 300  # of one table on a page; its file has them all
TEMPLATES.filters |= {"for_readers": for_readers, "label": label, "number": number}


@dataclass(frozen=True)
class Report:
    name: str
    given: Given
    sections: list[Section]

    @property
    def title(self) -> str:
        return self.name + " (simulated data)" * self.given.design.simulated

    @property
    def left_out(self) -> pd.DataFrame:
        return left_out_table(self.given.design, self.sections)

    @property
    def leads(self) -> list[tuple[str, str]]:
        """The sentences of the first screen, each with its section."""
        ranked = sorted(
            ((lead, one.name) for one in self.sections for lead in one.leads),
            key=lambda pair: pair[0].rank,
        )
        return [(lead.text, name) for lead, name in ranked[:MAX_SENTENCES]]

    def in_short(self) -> str:
        """For the terminal, where a control character in a label could do harm."""
        lines = [self.title, *(f"- {text}" for text, _ in self.leads)]
        return "".join(
            "".join(c if c.isprintable() else " " for c in line) + "\n" for line in lines
        )

    def page(self, gallery: Path, credit: str | None, seed: int) -> str:
        figures = json.loads((gallery / "captions.json").read_bytes())
        for figure in figures:
            figure["image"] = base64.b64encode(
                (gallery / f"{figure['name']}.png").read_bytes()
            ).decode()
        main = next(
            (one for _, name in self.leads for one in figures if one["section"] == name), None
        )
        cautions = list(dict.fromkeys(words for one in self.sections for words in one.cautions))
        sample = sample_sentence(self.given["sample"], "We analysed")
        drawn = {figure["section"] for figure in figures}
        return TEMPLATES.get_template("report.html").render(
            title=self.title,
            credit=credit,
            simulated=self.given.design.simulated,
            sample=sample,
            leads=self.leads,
            caution=f"Take care: {listed(cautions)}." if cautions else "",
            main_figure=main,
            figures=[one for one in figures if one is not main],
            sections=[
                one for one in self.sections if one.findings or one.tables or one.name in drawn
            ],
            methods=" ".join([sample, *(one.methods for one in self.sections if one.methods)]),
            provenance=provenance(seed),
            tables=self.given.tables,
            left_out=self.left_out,
            max_rows=MAX_ROWS,
        )
