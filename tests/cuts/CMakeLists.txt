dejamip_test(cuts USES techniques families)
