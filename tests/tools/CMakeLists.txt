# The first Python that can import jsonschema. The system's comes first, since apt installs modules for it.
set(found_python "")
find_program(WORLDSCAN_PATH_PYTHON NAMES python3)
foreach(candidate ${WORLDSCAN_PYTHON} /usr/bin/python3 ${WORLDSCAN_PATH_PYTHON})
    execute_process(COMMAND ${candidate} -c "from jsonschema import Draft202012Validator"
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed EQUAL 0)
        set(found_python ${candidate})
        break()
    endif()
endforeach()
if(NOT found_python)
    message(WARNING "No Python has jsonschema 4 or later, so some end-to-end tests will fail. "
                    "Install python3-jsonschema, or set WORLDSCAN_PYTHON.")
    set(found_python python3)
endif()

# Each test_NAME.py is a test, cli_NAME. unittest passes a file whose tests were all skipped, so ctest is told.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
    get_filename_component(module ${script} NAME_WE)
    string(REGEX REPLACE "^test_" "cli_" name ${module})
    # The server has threads and takes input from outside, so it is among the test_ names that sanitizers run.
    if(WORLDSCAN_SANITIZE AND module MATCHES "^test_serve_")
        set(name ${module})
    endif()
    add_test(NAME ${name} COMMAND ${found_python} -B -m unittest --verbose ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT WORLDSCAN=$<TARGET_FILE:worldscan_cli> TIMEOUT 7200
                                            SKIP_REGULAR_EXPRESSION "Ran 0 tests")
endforeach()
