limno_tests(classify/csv classify_csv classify_text lib::archive)
