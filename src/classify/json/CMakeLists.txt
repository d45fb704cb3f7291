limno_module(classify/json USES classify PRIVATE classify_records simdjson::simdjson)
