limno_module(classify/orc USES classify PRIVATE classify_arrow)
