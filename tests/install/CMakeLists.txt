# A sanitized library can be linked only by programs that are built the same way.
if(NOT WORLDSCAN_SANITIZE)
    add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_install.sh ${PROJECT_BINARY_DIR}
                                  ${PROJECT_SOURCE_DIR}/examples ${CMAKE_C_COMPILER})
endif()
