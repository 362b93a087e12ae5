"""Lays out a collection's report, and gives its findings for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from causalcog.analyses.effects import figures as means
from causalcog.analyses.listing import modules_for
from causalcog.analyses.questions import figures as own_questions
from causalcog.collection import figures, words
from causalcog.collection.members import Member
from causalcog.presentation.plotting import Captioned
from causalcog.progress import Progress
from causalcog.ratings.analyses.theories import figures as theories
from causalcog.report.display import sample_sentence
from causalcog.report.gallery import saved
from causalcog.report.page import Report, for_the_terminal, with_images
from causalcog.report.provenance import provenance
from causalcog.report.templating import TEMPLATES
from causalcog.study.collection import Collection
from causalcog.tables import Tables

SENTENCES_EACH = 3  # for a study, unless it asks more questions


def _figures_of(member: Member) -> Iterator[Captioned]:
    """Yield the figures of a study's own questions, or else one of its means."""
    inputs = member.inputs
    if member.study.questions:
        yield from own_questions.figures(inputs)
    elif inputs.design.axes and len(inputs["theory_means"]):
        yield theories.against_means(inputs)
    else:
        yield from islice(means.figures(inputs), 1)


def _section(member: Member, folder: Path) -> dict:
    """Return what the page shows of one study, and save its figures in `folder`."""
    study, inputs = member.study, member.inputs
    modules = modules_for("collection", "words")
    report = Report(study.title or study.name, inputs, modules, member.outcomes)
    drawn = (one._replace(name=f"{study.name}-{one.name}") for one in _figures_of(member))
    captions = [saved(one, folder, inputs.design.simulated) for one in drawn]
    shown = max(SENTENCES_EACH, len(study.questions))
    return {
        "name": study.name,
        "title": report.title,
        "credit": study.credit,
        "sample": sample_sentence(inputs["sample"], "We analysed"),
        "headlines": [one for one, _ in report.headlines[:shown]],
        "figures": with_images(captions, folder),
    }


def collection_report(
    collection: Collection,
    members: Mapping[str, Member],
    tables: Tables,
    labels: Mapping[str, str],
    linked: Sequence[str],
    seed: int,
    folder: Path,
) -> tuple[str, str]:
    """Save the figures in `folder`. Return the page, and the words for the terminal.

    `labels` has what to call the user's theories, and `linked` names the studies with reports.
    """
    simulated = any(one.inputs.design.simulated for one in members.values())
    title = (collection.title or collection.name) + " (with simulated data)" * simulated
    own = [labels.get(name, name) for name in collection.models]
    answers = list(words.question_findings(tables))
    scores = list(words.theory_findings(tables, own))
    progress, studies = Progress("drawing", len(members) + 1), []
    for member in members.values():
        studies.append(_section(member, folder))
        progress.advance()
    captions = [saved(one, folder, simulated) for one in figures.figures(tables, own)]
    drawn = with_images(captions, folder)
    leading = (one for one in drawn if one["name"] == "scoreboard" or not own)
    page = TEMPLATES.get_template("collection.html").render(
        title=title,
        credit=collection.credit,
        answers=answers,
        scores=scores,
        main_figure=next(leading, None),
        figures=drawn,
        studies=studies,
        linked=linked,
        tables=tables,
        methods=words.METHODS,
        provenance=provenance(seed),
    )
    found = [*(f"{ask} {text}".strip() for ask, text in answers), *scores]
    each = (f"{one['name']}: {line.text}" for one in studies for line in one["headlines"][:1])
    return page, for_the_terminal([title, *(f"- {line}" for line in found or each)])
