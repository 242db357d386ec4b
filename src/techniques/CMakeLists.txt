dejamip_module(techniques USES features solve train)
