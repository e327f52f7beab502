# Run by CPack on the installed files: Debian keeps man pages compressed, and calls the licence `copyright`.
if(CPACK_GENERATOR STREQUAL DEB)
    set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
    execute_process(COMMAND gzip -9n --recursive ${share}/man)
    configure_file(${share}/doc/worldscan/LICENSE ${share}/doc/worldscan/copyright COPYONLY)
endif()
