"""Measures the slider towards the end that each verdict names. "Partially caused" names none."""

import pandas as pd


def prepare(table: pd.DataFrame) -> pd.DataFrame:
    end = table["MC_resp"].map({"did not cause": 0, "totally caused": 100}).astype(float)
    return table.assign(lean_towards_the_verdict=100 - (table["VAS_resp"] - end).abs())
