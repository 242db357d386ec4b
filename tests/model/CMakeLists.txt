dejamip_test(model USES model)
