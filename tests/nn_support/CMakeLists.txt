dejamip_module(nn_support USES nn)
target_include_directories(dejamip_nn_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
