add_library(test_gating STATIC gating.c)
target_link_libraries(test_gating PUBLIC test_watcher)

worldscan_check_suites(test_gating)
