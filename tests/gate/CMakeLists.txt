add_library(test_gating STATIC gating.c)
target_link_libraries(test_gating PUBLIC test_worlds)

worldscan_check_suites(test_gating)
