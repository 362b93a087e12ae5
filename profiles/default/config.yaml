# Snakemake reads this on every run. After a kill, it redoes whatever was under way.
rerun-incomplete: true
