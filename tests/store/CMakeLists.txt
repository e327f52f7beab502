add_library(test_mishaps STATIC faulty_disk.c stored_worlds.c)
target_link_libraries(test_mishaps PUBLIC test_worlds)

worldscan_check_suites(test_mishaps)
