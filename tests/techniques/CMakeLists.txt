dejamip_test(techniques USES techniques families)
