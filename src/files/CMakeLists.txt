dejamip_module(files USES model)
