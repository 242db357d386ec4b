dejamip_module(model LIBRARIES fmt::fmt Threads::Threads)
