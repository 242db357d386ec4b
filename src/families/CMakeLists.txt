dejamip_module(families USES model)
# A fused multiply-add rounds differently, and a seed must give the same instance everywhere.
target_compile_options(dejamip_families PRIVATE -ffp-contract=off)
