limno_module(classify/avro USES classify PRIVATE classify_self_describing)
