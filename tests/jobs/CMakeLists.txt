dejamip_test(jobs USES jobs io)
