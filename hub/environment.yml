# From the project's folder: conda env create -p /opt/lessons -f hub/environment.yml
name: gradient-descent-hub
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - jupyterhub>=5,<7
  - configurable-http-proxy
  - nbgitpuller
  - pip
  - pip:
      - ..
