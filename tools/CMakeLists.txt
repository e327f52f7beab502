# libmicrohttpd is not linked: serve loads it.
pkg_check_modules(WORLDSCAN_MICROHTTPD REQUIRED libmicrohttpd>=0.9.71)
include(serve/web_files.cmake)

include(picture/font.cmake)

# All of the program but main(), which the man page is made from too.
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS
     base/*.c picture/*.c model/*.c report/*.c cli/*.c serve/*.c commands/*.c)
list(FILTER program_sources EXCLUDE REGEX "/commands/main\\.c$")
add_library(worldscan_commands OBJECT ${program_sources} ${web_table})
target_include_directories(worldscan_commands SYSTEM PRIVATE ${WORLDSCAN_MICROHTTPD_INCLUDE_DIRS})
target_include_directories(worldscan_commands SYSTEM PRIVATE ${WORLDSCAN_STB_FOLDER})
target_include_directories(worldscan_commands PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(worldscan_commands PUBLIC worldscan_static)

add_executable(worldscan_cli commands/main.c)
target_link_libraries(worldscan_cli PRIVATE worldscan_commands)
set_target_properties(worldscan_cli PROPERTIES
                      OUTPUT_NAME worldscan RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS worldscan_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})

# The script runs the program that is beside it, in the build folder too.
configure_file(slurm/worldscan-slurm ${PROJECT_BINARY_DIR}/worldscan-slurm COPYONLY)
install(PROGRAMS slurm/worldscan-slurm TYPE BIN)
install(FILES slurm/worldscan-slurm.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# Its generator has to run on the machine that builds. A sanitized build is not for installing.
if(NOT WORLDSCAN_SANITIZE AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    add_subdirectory(manual)
endif()
