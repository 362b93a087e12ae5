"""Finds each person's condition, rating and comprehension in the authors' Qualtrics export."""

import pandas as pd


def prepare(table: pd.DataFrame) -> pd.DataFrame:
    def of_their_story(*columns: str) -> pd.Series:
        return table[list(columns)].astype(object).bfill(axis=1).iloc[:, 0]

    shown = of_their_story(*table.filter(like="block_DO")).str.extract(r"([CD])([VN])(?:SB|BS)\|")
    is_conjunctive, is_violation = shown[0] == "C", shown[1] == "V"
    who = of_their_story("BCheck1", "Check1", "TCheck1#1")
    how_many = of_their_story("BCheck2", "Check2", "TCheck1#2").astype(str)
    knew_who = (who == "Billy").where(is_violation, who == "Neither Billy nor Suzy")
    knew_how_many = how_many.str.match("2 or|Two|Neither").where(
        is_conjunctive, how_many.str.match("1 or|One|Either")
    )
    return table.assign(
        setup=shown[0].map({"C": "conjunctive", "D": "disjunctive"}),
        norm=shown[1].map({"V": "abnormal", "N": "normal"}),
        judgment=of_their_story("MCB_1", "BCB_1", "TCB_1"),
        understood=knew_who & knew_how_many,
    )
