add_library(test_watcher STATIC watcher.c slow_disk.c)
target_link_libraries(test_watcher PUBLIC test_worlds)

worldscan_check_suites(test_watcher)
