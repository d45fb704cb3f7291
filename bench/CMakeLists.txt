add_executable(load_client load_client.cc)
target_link_libraries(load_client PRIVATE aws)
