dejamip_test(families USES families solve LIBRARIES highs::highs)
