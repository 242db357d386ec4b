dejamip_module(io USES model files LIBRARIES ZLIB::ZLIB)
target_include_directories(dejamip_io SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
