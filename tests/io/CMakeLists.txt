dejamip_test(io USES io families LIBRARIES libscip)
