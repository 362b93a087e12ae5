# Snakemake reads this on every run. Resources are in the rules, or these would replace a site's.
rerun-incomplete: true # after a kill, redo whatever was under way
scheduler: greedy # the solver takes longer than these jobs
