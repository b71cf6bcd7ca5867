# Versions are declared in pyproject.toml and pinned in requirements.lock.
name: discourse-nlg
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .[dev]
