limno_module(classify/xml USES classify classify_records PRIVATE lib::expat lib::iconv)
