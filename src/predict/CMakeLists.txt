dejamip_module(predict USES solve io features LIBRARIES Eigen3::Eigen TBB::tbb)
