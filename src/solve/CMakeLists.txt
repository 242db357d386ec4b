dejamip_module(solve USES cutting engines nn policy)

# The default selector goes into the program as a list of its bytes.
set(selector ${CMAKE_CURRENT_SOURCE_DIR}/decomposing/default_selector.policy)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${selector})
file(READ ${selector} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT default_selector.inc CONTENT "${bytes}\n")
set_source_files_properties(decomposing/selector.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
