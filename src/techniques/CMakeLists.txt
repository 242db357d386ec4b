dejamip_module(techniques USES solve policy engines)
