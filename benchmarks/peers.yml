name: dejamip-peers
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch-cpu=2.8
  - pip
  - pip:
      - ortools==9.14.*
      - pyepo==2.2.7
      - pygcgopt==1.0.0b0  # GCG 4.0, from its makers
      - pyscipopt==6.0.0  # The release that it was built against
