dejamip_test(fit USES fit nn_support)
