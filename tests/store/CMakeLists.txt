add_library(test_mishaps STATIC faulty_disk.c stored_worlds.c)
target_link_libraries(test_mishaps PUBLIC test_worlds)

worldscan_check_suites(test_mishaps)

if(WORLDSCAN_SANITIZE)
    set_tests_properties(test_store_crashes PROPERTIES ENVIRONMENT WORLDSCAN_TEST_STRIDE=4)
endif()
