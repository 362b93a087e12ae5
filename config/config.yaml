# Defaults. Override one with, say: --config seed=2 'sampler={draws: 4000}'

# Study files, or the names of those in config/studies/.
studies: [oneill2021, nam2023]

seed: 1
resamples: 4000 # for each bootstrap interval

# A pilot scales the posterior, so warm-up has only a step size to find.
sampler:
  chains: 4
  warmup: 150
  draws: 1000

calibration:
  datasets: 200 # for each Stan program
  batches: 8 # jobs that share them
