# What `cmake --install` gives, apart from the program. The installed tree can be moved as a whole.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/worldscan)
set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/worldscan)

# Were `sudo cmake --install` to make this file, root would own it, and the user's next install or cpack would fail.
if(NOT EXISTS ${CMAKE_BINARY_DIR}/install_manifest.txt)
    file(TOUCH ${CMAKE_BINARY_DIR}/install_manifest.txt)
endif()

install(TARGETS worldscan EXPORT worldscan INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/include/worldscan.h TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/worldscan)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${manual_folder})
# With all that the pages link to.
foreach(folder docs examples include schemas)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} DESTINATION ${manual_folder})
endforeach()

# The shared library keeps its dependencies private, so the exported target is the whole package.
install(EXPORT worldscan NAMESPACE worldscan:: FILE worldscan-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/worldscan-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/worldscan-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/worldscan.pc.in ${PROJECT_BINARY_DIR}/worldscan.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/worldscan.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
