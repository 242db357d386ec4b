file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dejamip ${sources})
# CLI11 is compiled once, in cli11.cpp. Nothing in this folder is worth the time that -O2 takes.
target_compile_definitions(dejamip PRIVATE CLI11_COMPILE DEJAMIP_VERSION="${PROJECT_VERSION}")
target_compile_options(dejamip PRIVATE -O1)
target_link_libraries(dejamip PRIVATE dejamip_families dejamip_lookalike dejamip_io dejamip_solve dejamip_techniques dejamip_bench
                                      dejamip_predict dejamip_explain CLI11::CLI11
                                      nlohmann_json::nlohmann_json)
