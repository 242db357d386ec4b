dejamip_module(hooks USES model)
