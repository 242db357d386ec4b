dejamip_test(native USES solve families)
