limno_module(classify/bson USES classify classify_values)
