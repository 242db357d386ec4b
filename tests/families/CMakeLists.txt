dejamip_test(families USES families LIBRARIES highs::highs)
