limno_module(classify/text USES classify PRIVATE lib::iconv)
