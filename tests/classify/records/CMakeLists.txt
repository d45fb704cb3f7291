limno_tests(classify/records classify_json)
