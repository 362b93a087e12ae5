"""Measuring, and printing what was measured."""

import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

FINISHED = re.compile(r"rule (\w+) took ([\d.]+) CPU s and (\d+) MB")


def show(title: str, rows: list[dict] | pd.DataFrame) -> None:
    text = pd.DataFrame(rows).to_string(index=False, float_format=lambda value: f"{value:.4g}")
    print(f"\n## {title}\n{text}", flush=True)


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return float(pd.Series(times).median())


def cpu_seconds() -> float:
    """Of this process and the children that it has waited for."""
    return sum(os.times()[:4])


def output_of(*command: object, folder: Path | None = None) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr[-3000:])
    return done.stdout


def rule_costs(folder: Path) -> list[dict]:
    """What each job in a folder logged of its CPU seconds and peak memory."""
    logs = (FINISHED.search(log.read_text()) for log in folder.glob("results/*/logs/*.log"))
    return [{"rule": one[1], "s": float(one[2]), "MB": int(one[3])} for one in logs if one]
