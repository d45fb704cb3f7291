limno_module(classify/grok USES classify classify_records PRIVATE lib::pcre2)
