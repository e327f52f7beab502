worldscan_check_suites()

# A sanitized library can be linked only by programs that are built the same way.
if(NOT WORLDSCAN_SANITIZE)
    worldscan_python_suites(release PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools CC=${CMAKE_C_COMPILER}
                            WORLDSCAN_LIBRARY=$<TARGET_FILE:worldscan>)
endif()
