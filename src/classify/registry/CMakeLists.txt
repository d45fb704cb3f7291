limno_module(classify/registry USES classify PRIVATE classify_avro classify_bson classify_csv classify_grok classify_ion
             classify_json classify_logs classify_orc classify_parquet classify_xml)
