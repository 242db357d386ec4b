dejamip_module(train USES solve jobs io features)
