dejamip_module(lookalike USES families features io)
