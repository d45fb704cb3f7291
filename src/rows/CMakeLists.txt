limno_module(rows USES classify PRIVATE classify_arrow classify_csv classify_json classify_text simdjson::simdjson)
file(GLOB arrow_sources CONFIGURE_DEPENDS module/*.cc)
target_sources(limno_arrow PRIVATE ${arrow_sources})
limno_headers(limno_arrow PRIVATE rows)
