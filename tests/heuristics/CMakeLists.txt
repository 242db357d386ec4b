dejamip_test(heuristics USES techniques families)
