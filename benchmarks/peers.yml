name: dejamip-peers
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - ortools==9.14.*
