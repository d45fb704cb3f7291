limno_module(classify/ion USES classify PRIVATE classify_records)
