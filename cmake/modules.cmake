# Adds every folder directly under `parent` that has a CMakeLists.txt.
function(dejamip_add_subfolders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Makes the library dejamip_NAME from the sources in and below this folder, but for a main.cpp.
# USES names the modules that it may include; LIBRARIES the outside libraries.
function(dejamip_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  list(TRANSFORM arg_USES PREPEND dejamip_)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main[.]cpp$")
  set(scope INTERFACE)
  if(sources)
    set(scope PUBLIC)
    add_library(dejamip_${name} STATIC ${sources})
  else()
    add_library(dejamip_${name} INTERFACE)
  endif()
  target_include_directories(dejamip_${name} ${scope} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(dejamip_${name} ${scope} ${arg_USES} ${arg_LIBRARIES})
endfunction()

# Makes the test program NAME_test from the sources in and below this folder.
function(dejamip_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  list(TRANSFORM arg_USES PREPEND dejamip_)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name}_test PRIVATE -O0)  # Test bodies cost more to compile than to run.
  target_compile_definitions(${name}_test PRIVATE DEJAMIP_TESTS="${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_test PRIVATE dejamip_test_support GTest::gmock_main ${arg_USES} ${arg_LIBRARIES})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()
