dejamip_test(bench USES bench)
