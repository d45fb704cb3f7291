limno_module(classify/values USES classify classify_records)
