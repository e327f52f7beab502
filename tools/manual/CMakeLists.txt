add_executable(worldscan_manual main.c man_page.c completion.c)
target_link_libraries(worldscan_manual PRIVATE worldscan_commands)

set(man_page ${PROJECT_BINARY_DIR}/worldscan.1)
set(completion ${PROJECT_BINARY_DIR}/worldscan.bash)
add_custom_command(OUTPUT ${man_page} ${completion} COMMAND worldscan_manual ${man_page} ${completion}
                   DEPENDS worldscan_manual)
add_custom_target(worldscan_manual_files ALL DEPENDS ${man_page} ${completion})

install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME worldscan)
