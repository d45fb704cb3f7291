limno_module(classify/ion USES classify classify_values)
