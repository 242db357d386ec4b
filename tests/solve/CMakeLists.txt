dejamip_test(solve USES solve families)
