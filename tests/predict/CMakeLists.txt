dejamip_test(predict USES predict families)
