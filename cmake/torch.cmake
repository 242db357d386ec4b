# Makes the target `torch`, and enables CUDA if this libtorch has it. libtorch's own package file is passed over
# because it demands the development files of Protobuf and cuDNN, which nothing here includes.
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
cmake_path(GET TORCH_CPU_LIBRARY PARENT_PATH torch_libraries)
find_library(TORCH_C10_LIBRARY c10 PATHS ${torch_libraries} NO_DEFAULT_PATH REQUIRED)
find_library(TORCH_CUDA_LIBRARY torch_cuda PATHS ${torch_libraries} NO_DEFAULT_PATH)
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${TORCH_INCLUDE_DIR})
target_compile_definitions(torch INTERFACE AT_PER_OPERATOR_HEADERS)
target_link_libraries(torch INTERFACE ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
if(TORCH_CUDA_LIBRARY)
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "The GPUs to compile for")
  enable_language(CUDA)
  # No symbol of this library is used: loading it is what registers the device.
  target_link_libraries(torch INTERFACE "-Wl,--push-state,--no-as-needed" ${TORCH_CUDA_LIBRARY} "-Wl,--pop-state")
endif()
