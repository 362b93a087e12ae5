"""Names each trial's structure, from whether all causes were needed and how many there were."""

import pandas as pd


def prepare(table: pd.DataFrame) -> pd.DataFrame:
    names = table["structure"].map({"C": "all_of_", "D": "any_of_"}) + table["n"].astype(str)
    return table.assign(equation=names.where(table["n"] > 1, "one"))
