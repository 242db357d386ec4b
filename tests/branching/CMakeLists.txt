dejamip_test(branching USES techniques families)
add_dependencies(branching_test dejamip-fit)
