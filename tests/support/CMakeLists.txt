dejamip_module(test_support USES model)
target_include_directories(dejamip_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
