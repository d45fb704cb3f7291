limno_tests(classify/binary classify_avro classify_orc classify_parquet classify_table_formats lib::archive)
target_link_libraries(classify_binary_test PRIVATE lib::arrow lib::parquet lib::orc)
