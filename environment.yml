# From this folder: conda env create -f environment.yml, activate it, then: lessons open
name: gradient-descent-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - pip:
      - .  # the dependencies are listed once, in pyproject.toml
