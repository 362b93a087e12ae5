# The tested versions. `make env` builds this in .conda/ and installs causalcog into it.
channels:
  - conda-forge
dependencies:
  - python=3.14 # h5py has no build for 3.15 yet
  - cmdstan=2.39.0
  - font-ttf-noto # these two, for labels in other scripts
  - font-ttf-noto-cjk
  - packaging<26 # Snakemake's limit; pip cannot replace conda's copy
  - pip
  - pip:
      - arviz-base==1.4.0
      - arviz-stats==1.4.0
      - beautifulsoup4==4.15.0
      - cmdstanpy==2.0.0
      - filelock==4.7.0
      - fonttools==4.69.1
      - h5netcdf==1.9.0
      - h5py==3.16.0
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - numpy==2.6.0
      - openpyxl==3.1.5
      - pandas==3.1.2
      - platformdirs==4.16.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyreadstat==1.3.9
      - rdata==1.1.0
      - requests==2.34.2
      - ruamel.yaml==0.19.1
      - scipy==1.18.1
      - seaborn==0.13.2
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - urllib3==2.8.1
      - xarray==2026.12.0
      # For reading posterior.nc in a notebook
      - arviz==1.4.0
      # For development
      - hatchling==1.33.0
      - hypothesis==6.179.0
      - mypy==2.5.0
      - playwright==1.66.1
      - pytest==9.2.0
      - pytest-xdist==3.9.0
      - ruff==0.17.8
      - snakefmt==2.1.0
