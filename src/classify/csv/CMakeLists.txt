limno_module(classify/csv USES classify PRIVATE classify_text)
