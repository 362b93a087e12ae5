# Every target sets up its own environment in .conda/, with micromamba, mamba, or conda 24.3 or later.
# The loop makes GNU make 4.2 and older use a shell, whose built-in `command` is. dash's exits
# with 127 for a tool that is missing, and make drops the output of a shell that ends so.
FOUND := $(firstword $(shell for tool in micromamba mamba conda; do command -v $$tool || true; done) $(MAMBA_EXE) $(CONDA_EXE))
# CONDA may name the program or, as on GitHub's runners, the folder that it is installed in.
TOOL := $(if $(CONDA),$(if $(wildcard $(CONDA)/.),$(or $(wildcard $(CONDA)/bin/conda),$(FOUND)),$(CONDA)),$(FOUND))
CORES ?= all
ENV := $(CURDIR)/.conda
IS_CONDA := $(filter conda,$(notdir $(TOOL)))
# conda holds back a command's output until it ends, unless told not to.
RUN = "$(TOOL)" run $(if $(IS_CONDA),--no-capture-output) -p "$(ENV)"

.PHONY: example papers test quick slow lint benchmark validation env

example: env
	@$(RUN) causalcog run example_factorial example_ratings example_learning --cores $(CORES)

papers: env
	@$(RUN) causalcog run --cores $(CORES)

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
	$(RUN) python workflow/lint.py

benchmark: env .peer/ready
	$(RUN) python -m benchmarks $(ARGS)

validation: env
	$(RUN) python -m validation $(ARGS)

env: .conda/ready

# Nothing is removed until the tool is known to work. conda 24.3 gave `env create` its --yes.
# The variable keeps conda off Anaconda's own channels. Listing `nodefaults` would too, but
# conda 26.7 takes that for a channel's name.
.conda/ready: environment.yml pyproject.toml
	$(if $(TOOL),,$(error Install micromamba, mamba, or conda 24.3 or later: https://conda-forge.org/download))
	$(if $(word 2,$(CURDIR)),$(error CmdStan cannot compile from a folder with a space in its path. Move this checkout))
	@"$(TOOL)" env create --help 2>/dev/null | grep -q -e --yes || \
		{ echo "$(TOOL) cannot build the environment. Use micromamba, mamba, or conda 24.3 or later." >&2; exit 1; }
	rm -rf .conda
	CONDA_DEFAULT_CHANNELS=conda-forge "$(TOOL)" env create --quiet --yes -p "$(ENV)" -f environment.yml
	$(RUN) python -m pip install --quiet --no-deps --editable .
	touch $@

.peer/ready: benchmarks/peer-requirements.txt | env
	$(RUN) python -m venv --clear .peer
	.peer/bin/pip install -r $<
	touch $@
