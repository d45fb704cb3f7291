cmake_minimum_required(VERSION 3.28)
project(limno LANGUAGES C CXX)

option(LIMNO_TESTS "Build the tests" ON)
option(LIMNO_FUZZ "Link the fuzz targets with libFuzzer (needs clang)" OFF)
set(LIMNO_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/libraries.cmake)
include(cmake/modules.cmake)

# Lowest first: a module sees only the modules that it names.
limno_module(base USES fmt::fmt Threads::Threads PRIVATE simdjson::simdjson lib::xxhash OpenSSL::Crypto)
limno_module(schema USES base)
limno_module(aws USES base PRIVATE lib::curl AWS::aws-c-auth)
limno_module(objects USES base PRIVATE aws lib::isal lib::archive lib::lz4 Snappy::snappy lib::expat)
add_subdirectory(src/classify)
limno_module(catalog USES base PRIVATE re2::re2 OpenSSL::Crypto)
limno_module(store USES catalog PRIVATE lib::sqlite lib::pq)
limno_module(databases USES classify)
limno_module(crawl/scan USES classify PRIVATE classify_table_formats re2::re2)
limno_module(crawl/group USES crawl_scan)
limno_module(crawl/describe USES crawl_group catalog PRIVATE classify_avro)
limno_module(crawl/plan USES crawl_describe)
limno_module(crawl USES crawl_plan classify_registry databases)
limno_module(crawl/insight USES crawl)
limno_module(crawlers USES crawl)
limno_module(api/model USES base)
limno_module(ddl USES catalog schema PRIVATE classify objects re2::re2)
limno_module(api USES crawlers ddl crawl_insight api_model aws PRIVATE classify_table_formats)
limno_module(api/server USES api PRIVATE Boost::headers OpenSSL::SSL)
limno_module(console USES api_server)
limno_module(cli USES api_server console store PRIVATE CLI11::CLI11)
# Parsing the command line takes no time worth optimising, and CLI11 takes long to optimise.
set_source_files_properties(src/cli/command_line.cc PROPERTIES COMPILE_OPTIONS -O1)

add_executable(limno src/cli/main.cc)
target_link_libraries(limno PRIVATE cli)
if(NOT LIMNO_SANITIZE)
  target_link_libraries(limno PRIVATE lib::mimalloc)
endif()

# The files that must exist before any source can be read, by the compiler or by clang-tidy.
add_custom_target(generated)

if(LIMNO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
