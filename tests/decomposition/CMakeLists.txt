dejamip_test(decomposition USES techniques families)
add_dependencies(decomposition_test dejamip-fit)
