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

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
