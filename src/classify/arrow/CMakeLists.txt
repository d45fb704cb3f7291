# Linking Arrow and liborc would add over 30 ms to every start, so what needs them is one module, loaded on first use.
file(GLOB arrow_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/module/*.cc)
add_library(limno_arrow MODULE ${arrow_sources})
set_target_properties(limno_arrow PROPERTIES PREFIX "" OUTPUT_NAME limno-arrow
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(limno_arrow PRIVATE classify_self_describing lib::arrow lib::parquet lib::orc)
limno_headers(limno_arrow PRIVATE classify/arrow)
limno_headers(limno_arrow PRIVATE classify/arrow/module)

limno_module(classify/arrow USES classify_self_describing PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(classify_arrow limno_arrow)
