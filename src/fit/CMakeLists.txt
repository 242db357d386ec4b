dejamip_module(fit USES nn LIBRARIES torch xgboost::xgboost nlohmann_json::nlohmann_json)
if(TORCH_CUDA_LIBRARY)
  target_sources(dejamip_fit PRIVATE cuda_kernels.cu)
  target_compile_definitions(dejamip_fit PRIVATE DEJAMIP_CUDA)
endif()

add_executable(dejamip-fit main.cpp)
target_link_libraries(dejamip-fit PRIVATE dejamip_fit)
