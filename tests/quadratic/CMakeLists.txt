dejamip_test(quadratic USES techniques families)
