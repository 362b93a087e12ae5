# See docs/running.md. Each rule states its own memory and time, which grow with each retry.
executor: slurm
jobs: 50
local-cores: 2
retries: 2
latency-wait: 60
# squeue works with or without accounting. Snakemake's other choice, sacct, needs it.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
