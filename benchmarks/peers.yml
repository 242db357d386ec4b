name: dejamip-peers
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch-cpu=2.8
  - pip
  - pip:
      - ortools==9.14.*
