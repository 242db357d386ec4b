dejamip_module(techniques USES solve train)
