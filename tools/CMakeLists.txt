include(GNUInstallDirs)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c report/*.c)
add_executable(worldscan_cli ${program_sources})
target_include_directories(worldscan_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(worldscan_cli PRIVATE worldscan_static)
set_target_properties(worldscan_cli PROPERTIES
                      OUTPUT_NAME worldscan RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS worldscan_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
