limno_module(classify/xml USES classify PRIVATE classify_records lib::expat lib::iconv)
