dejamip_module(solve USES cutting engines nn policy)

# The default selectors go into the program as a list of their bytes.
set(selector ${CMAKE_CURRENT_SOURCE_DIR}/defaults.policy)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${selector})
file(READ ${selector} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT defaults.inc CONTENT "${bytes}\n")
set_source_files_properties(defaults.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
