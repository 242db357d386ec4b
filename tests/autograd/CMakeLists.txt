dejamip_test(autograd USES reformulate LIBRARIES torch)
