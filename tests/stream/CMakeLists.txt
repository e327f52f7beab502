add_library(test_worlds STATIC worlds.c editing.c naive_edits.c)
target_link_libraries(test_worlds PUBLIC test_reference)

worldscan_check_suites(test_worlds)

# Billions of tiles take seconds in a release build, and far too long in any other.
if(WORLDSCAN_SANITIZE OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
    set_tests_properties(test_stream_scale PROPERTIES ENVIRONMENT CK_EXCLUDE_TAGS=huge)
endif()
