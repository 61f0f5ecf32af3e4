# From this folder: conda env create -f environment.yml, activate it, then: lessons open
name: gradient-descent-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13  # Binder understands only an exact version
  - pip
  - pip:
      - .  # the dependencies are listed once, in pyproject.toml
