dejamip_test(explain USES explain)
