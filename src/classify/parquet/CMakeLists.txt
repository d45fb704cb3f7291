limno_module(classify/parquet USES classify PRIVATE classify_self_describing)
