limno_module(classify/json USES classify PRIVATE classify_csv classify_records simdjson::simdjson)
