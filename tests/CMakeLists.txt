pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC worldscan_static PkgConfig::CHECK)

# Each tests/FOLDER/test_NAME.c is a program, test_FOLDER_NAME, that defines test_suite().
# Further arguments are libraries to link.
function(worldscan_check_suites)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB suites CONFIGURE_DEPENDS test_*.c)
    foreach(suite ${suites})
        get_filename_component(name ${suite} NAME_WE)
        string(REGEX REPLACE "^test_" "test_${folder}_" name ${name})
        add_executable(${name} ${suite})
        target_link_libraries(${name} PRIVATE ${ARGN} test_support)
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
endfunction()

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

# Each test_NAME.py is a test, PREFIX_NAME. Further arguments go in its environment. unittest passes a file whose
# tests were all skipped, so ctest is told.
function(worldscan_python_suites prefix)
    file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
    foreach(script ${scripts})
        get_filename_component(module ${script} NAME_WE)
        string(REGEX REPLACE "^test_" "${prefix}_" name ${module})
        # The server has threads and takes input from outside, so it is among the test_ names that sanitizers run.
        if(WORLDSCAN_SANITIZE AND module MATCHES "^test_serve_")
            set(name ${module})
        endif()
        add_test(NAME ${name} COMMAND ${found_python} -B -m unittest --verbose ${module}
                 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "WORLDSCAN=$<TARGET_FILE:worldscan_cli>;${ARGN}"
                                                TIMEOUT 7200 SKIP_REGULAR_EXPRESSION "Ran 0 tests")
    endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
