cmake_minimum_required(VERSION 3.28)
project(limno VERSION 0.1.0 LANGUAGES C CXX)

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

if(LIMNO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
