dejamip_module(policy USES files LIBRARIES nlohmann_json::nlohmann_json ${XXHASH_LIBRARY})
