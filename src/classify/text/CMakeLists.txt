limno_module(classify/text USES classify)
