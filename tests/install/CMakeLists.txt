# A sanitized library can be linked only by programs that are built the same way.
if(WORLDSCAN_SANITIZE OR NOT WORLDSCAN_INSTALL)
    return()
endif()

# Each check_NAME.sh is a test, install_NAME.
file(GLOB scripts CONFIGURE_DEPENDS check_*.sh)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/check_(.*)\\.sh$" "install_\\1" name ${script})
    add_test(NAME ${name} COMMAND ${script} ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
# Both write a list of the installed files into the build folder.
set_tests_properties(install_tree install_packages PROPERTIES RESOURCE_LOCK install_manifest)
