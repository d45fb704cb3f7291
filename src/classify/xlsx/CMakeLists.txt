limno_module(classify/xlsx USES classify classify_xml PRIVATE classify_csv classify_values lib::archive)
