limno_module(classify/records USES classify classify_text)
