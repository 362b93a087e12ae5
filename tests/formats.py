"""Writers for each format of data file, and a small table to write."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pyreadstat
import rdata

KEYS = {"factors": ["norm"], "scales": {"judgment": [0, 100]}}
LONG = pd.DataFrame(
    {
        "participant": list("aabbccdd"),
        "norm": ["kept", "broken"] * 4,
        "judgment": range(20, 100, 10),
    }
)


def preparing(folder, *lines, path="study.csv"):
    (folder / "tidy.py").write_text("\n    ".join(["def prepare(t):", *lines]))
    return {"files": [{"path": path, "prepare": "tidy.py"}], **KEYS}


def to_sqlite(table, path, *names):
    with closing(sqlite3.connect(path)) as database:
        for name in names or ["trials"]:
            table.to_sql(name, database, index=False)


def for_r(table):
    """The writer does not take pandas' own type of text."""
    return table.astype(dict.fromkeys(table.select_dtypes("str"), "string[python]"))


WRITERS = {
    "json": lambda table, path: table.to_json(path, orient="records"),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "db": to_sqlite,
    "parquet": lambda table, path: table.astype({"p_focal": np.float32}).to_parquet(path),
    "sav": pyreadstat.write_sav,
    "rds": lambda table, path: rdata.write_rds(path, for_r(table)),
    "RData": lambda table, path: rdata.write_rda(path, {"trials": for_r(table), "note": "none"}),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
}
