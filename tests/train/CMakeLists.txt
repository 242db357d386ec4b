dejamip_test(train USES train)
