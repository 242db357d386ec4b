dejamip_module(bench USES techniques report)
