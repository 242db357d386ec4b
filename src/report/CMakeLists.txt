dejamip_module(report USES train LIBRARIES nlohmann_json::nlohmann_json)
