dejamip_module(engines USES hooks LIBRARIES libscip highs::highs hwy::hwy TBB::tbb)
