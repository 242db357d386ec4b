dejamip_module(nn USES policy LIBRARIES hwy::hwy)
