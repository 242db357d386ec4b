dejamip_test(cli USES reformulate io policy families LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE DEJAMIP_PROGRAM="$<TARGET_FILE:dejamip>")
add_dependencies(cli_test dejamip dejamip-fit)
