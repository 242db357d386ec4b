dejamip_module(cutting USES engines reformulate LIBRARIES Eigen3::Eigen)
