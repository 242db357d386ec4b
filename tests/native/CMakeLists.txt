dejamip_test(native USES engines families)
