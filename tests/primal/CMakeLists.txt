dejamip_test(primal USES techniques families)
add_dependencies(primal_test dejamip-fit)
