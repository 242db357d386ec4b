dejamip_module(jobs USES engines policy files LIBRARIES nlohmann_json::nlohmann_json)
