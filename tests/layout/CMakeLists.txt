dejamip_test(layout USES features families)
