dejamip_module(engines USES hooks reformulate LIBRARIES libscip highs::highs hwy::hwy TBB::tbb)
set_source_files_properties(decomposition/pricing/knapsack.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
