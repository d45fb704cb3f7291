limno_tests(classify/binary classify_parquet lib::archive)
