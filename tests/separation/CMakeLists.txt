dejamip_test(separation USES engines)
