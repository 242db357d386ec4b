dejamip_module(reformulate USES model policy LIBRARIES Eigen3::Eigen ${METIS_LIBRARY})
set_source_files_properties(cuts/network.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
