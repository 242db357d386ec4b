name: dejamip
channels:
  - conda-forge
dependencies:
  # Toolchain
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  # Libraries
  - scip=10.1
  - highs=1.15
  - libhwy=1.4
  - tbb-devel=2023.1
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12.2
  - zlib=1.3
  - xxhash=0.8
  - eigen=5.0
  - libboost-headers=1.91  # Spirit, for CSV
  - metis=5.1  # The release that SCIP's own dependencies are built against
  - libxgboost=3.4=cpu*
  - libtorch=2.8=cpu_generic*  # For dejamip-fit alone
  # Tests, benchmarks and linters
  - gtest=1.18
  - benchmark=1.9
  - python=3.11
  - clang-format=22.1
  - clang-tools=22.1
  - clang-22=22.1  # The built-in headers that clang-tidy needs
  - ruff=0.16
  - mypy=2.3
