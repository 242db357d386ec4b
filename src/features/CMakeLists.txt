dejamip_module(features USES hooks policy nn)
