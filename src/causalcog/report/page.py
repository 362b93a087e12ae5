"""A study's report is one file that needs no network, and whose first screen is the answer."""

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import Outcomes
from causalcog.errors import WARNED
from causalcog.grammar import listed
from causalcog.presentation.findings import Headline, Place
from causalcog.presentation.prose import number
from causalcog.report.display import (
    for_readers,
    left_out_table,
    people_first,
    sample_sentence,
    with_code,
)
from causalcog.report.provenance import provenance
from causalcog.report.sections import modules_that_ran, write_up
from causalcog.report.templating import TEMPLATES
from causalcog.study.design import COUNTERFACTUAL

MAX_SENTENCES = 5  # on the first screen
TEMPLATES.filters |= {one.__name__: one for one in (for_readers, people_first, number, with_code)}


def for_the_terminal(lines: Iterable[str]) -> str:
    """Join lines of text, without any control characters that a label had."""
    return "".join("".join(c if c.isprintable() else " " for c in line) + "\n" for line in lines)


def with_images(figures: list[dict], folder: Path) -> list[dict]:
    """Add to each figure's description its PNG from `folder`, as a page embeds it."""
    images = ((folder / f"{one['name']}.png").read_bytes() for one in figures)
    return [one | {"image": base64.b64encode(png).decode()} for one, png in zip(figures, images)]


class Report:
    """A report holds a study's findings, ready to be shown on a page or in the terminal.

    `modules` names the `words` modules of its kind of study, in the order of their sections.
    """

    def __init__(self, name: str, inputs: Inputs, modules: list[str], outcomes: Outcomes) -> None:
        self.inputs, self.title = inputs, name + " (simulated data)" * inputs.design.simulated
        self.sections = [write_up(*one, inputs) for one in modules_that_ran(modules, outcomes)]
        self.left_out = left_out_table(inputs.design, outcomes)
        found = [(headline, one.name) for one in self.sections for headline in one.headlines]
        found += [(one, "sample") for one in self._not_compared()]
        found.sort(key=lambda pair: pair[0].place)
        topics = [headline.topic or number for number, (headline, _) in enumerate(found)]
        found = [
            one
            for number, one in enumerate(found)
            if topics[number] not in topics[:number] or one[0].place == Place.QUESTIONS
        ]
        needed = sum(headline.place <= Place.CONFOUNDED for headline, _ in found)
        self.headlines = found[: max(MAX_SENTENCES, needed)]

    def _not_compared(self) -> Iterator[Headline]:
        """Yield why a comparison that the study file asks for could not be made."""
        settings, reasons = self.inputs.settings, dict(self.left_out.to_numpy().tolist())
        own_theories = settings.get("models") or settings.get("structures")
        own_learners = settings.get("learners") or isinstance(settings.get("fit_learners"), list)
        asked_for = {
            "theories": own_theories or self.inputs.design.predictions,
            COUNTERFACTUAL: own_theories,
            "replay": own_learners,
            "learners": own_learners,
        }
        for name in (name for name, asked in asked_for.items() if asked and name in reasons):
            what = name.replace("replay", "learners")
            yield Headline(Place.NOT_COMPARED, f"The {what} were not compared. {reasons[name]}")

    def in_short(self) -> str:
        """Return the findings for the terminal."""
        lines = [
            self.title,
            *(
                f"- {one.ask} {one.text}" if one.ask else f"- {one.text}"
                for one, _ in self.headlines
            ),
            *(note for note in self.inputs["notes"].get("note", ()) if WARNED in note),
        ]
        return for_the_terminal(lines)

    def page(self, figures: list[dict], folder: Path) -> str:
        """Return the HTML. `figures` describes each figure, whose PNG is in `folder`."""
        figures = with_images(figures, folder)
        main = next(
            (
                one
                for headline, section in self.headlines
                for one in figures
                if (
                    one["name"] == headline.figure if headline.figure else one["section"] == section
                )
            ),
            None,
        )
        cautions = list(dict.fromkeys(words for one in self.sections for words in one.cautions))
        sample = sample_sentence(self.inputs["sample"], "We analysed")
        drawn = {figure["section"] for figure in figures}
        said = {f"{one.ask} {one.text}".strip() for one, _ in self.headlines}
        return TEMPLATES.get_template("report.html").render(
            said=said,
            title=self.title,
            credit=self.inputs.settings["credit"],
            simulated=self.inputs.design.simulated,
            sample=sample,
            headlines=self.headlines,
            caution=f"Take care: {listed(cautions)}." if cautions else "",
            main_figure=main,
            figures=[one for one in figures if one is not main],
            sections=[
                one for one in self.sections if one.findings or one.tables or one.name in drawn
            ],
            methods=" ".join([sample, *(one.methods for one in self.sections if one.methods)]),
            provenance=provenance(self.inputs.settings["seed"]),
            tables=self.inputs.tables,
            left_out=self.left_out,
        )
