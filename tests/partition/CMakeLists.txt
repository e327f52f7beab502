add_library(memory_sink STATIC memory_sink.c)
target_link_libraries(memory_sink PUBLIC test_support)
worldscan_check_suites(memory_sink)
