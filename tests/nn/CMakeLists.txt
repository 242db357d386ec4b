dejamip_test(nn USES nn_support)
add_dependencies(nn_test dejamip-fit)
