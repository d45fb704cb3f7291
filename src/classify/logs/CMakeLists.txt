limno_module(classify/logs USES classify PRIVATE classify_grok)
