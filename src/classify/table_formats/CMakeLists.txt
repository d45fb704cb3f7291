limno_module(classify/table_formats USES classify PRIVATE classify_arrow classify_avro)
