limno_module(classify/bson USES classify PRIVATE classify_records)
