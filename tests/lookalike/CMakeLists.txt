dejamip_test(lookalike USES lookalike)
