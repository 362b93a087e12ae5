# Snakemake reads this on every run.
rerun-incomplete: true # after a kill, redo whatever was under way
rerun-triggers: mtime # receipts decide the rest, by content: see workflow/currency.py
scheduler: greedy # the solver takes longer than these jobs
default-resources: { mem_mb: 1000 * attempt, runtime: 15 * attempt }
