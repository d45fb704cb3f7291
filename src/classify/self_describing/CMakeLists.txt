limno_module(classify/self_describing USES classify)
