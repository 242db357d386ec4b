dejamip_test(policy USES policy io)
