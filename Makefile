# Every target sets up its own environment in .conda/, with micromamba, mamba or conda.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
CORES ?= all
ENV := $(CURDIR)/.conda
# conda holds back a command's output until it ends, unless told not to.
RUN = "$(CONDA)" run $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output) -p "$(ENV)"

.PHONY: example papers test quick slow lint benchmark env

example: env
	$(RUN) snakemake --cores $(CORES) --config studies=example_ratings,example_learning

papers: env
	$(RUN) snakemake --cores $(CORES)

test: lint
	$(RUN) pytest -n 2 --dist loadfile

quick: env
	$(RUN) pytest -n 2 -m "not heavy and not slow"

slow: env
	$(RUN) pytest -m slow

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) snakefmt --check Snakefile workflow/rules
	$(RUN) snakemake --lint

benchmark: env .peer/ready
	$(RUN) python -m benchmarks $(ARGS)

env: .conda/ready

# The variable keeps conda off Anaconda's own channels. Listing `nodefaults` would too, but
# conda 26.7 takes that for a channel's name.
.conda/ready: environment.yml pyproject.toml
	$(if $(CONDA),,$(error Install micromamba, mamba or conda first: https://conda-forge.org/download))
	$(if $(word 2,$(CURDIR)),$(error CmdStan cannot compile from a folder with a space in its path. Move this checkout))
	rm -rf .conda
	CONDA_DEFAULT_CHANNELS=conda-forge "$(CONDA)" env create --yes -p "$(ENV)" -f environment.yml
	$(RUN) python -m pip install --no-deps --editable .
	touch $@

.peer/ready: benchmarks/peer-requirements.txt | env
	$(RUN) python -m venv --clear .peer
	.peer/bin/pip install -r $<
	touch $@
