dejamip_module(explain USES solve)
