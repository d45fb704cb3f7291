limno_module(classify/json USES classify PRIVATE classify_csv classify_text classify_records simdjson::simdjson)
