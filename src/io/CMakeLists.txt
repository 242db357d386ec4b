dejamip_module(io USES model files LIBRARIES ZLIB::ZLIB)
