# conda env create -f environment.yml && conda activate searchlib && searchlib lab
name: searchlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:  # pyproject.toml lists the libraries, once
      - --editable .
