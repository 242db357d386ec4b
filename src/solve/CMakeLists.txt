dejamip_module(solve USES engines policy)
