"""Gives each person's two explanations a row each, with the structure that was explained."""

import pandas as pd


def prepare(table: pd.DataFrame) -> pd.DataFrame:
    conjunctive_first = table["proliferate.condition"].str.contains("^Con(?:pos|neg)|[13]$")
    first = conjunctive_first.map({True: "conjunctive", False: "disjunctive"})
    second = conjunctive_first.map({True: "disjunctive", False: "conjunctive"})
    return pd.concat(
        table.assign(structure=structure, choice=table[f"explanation_response_{turn}"])
        for turn, structure in enumerate([first, second], 1)
    )
