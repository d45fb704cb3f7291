limno_tests(classify/records classify_bson classify_grok classify_ion classify_json classify_logs classify_xml lib::archive)
