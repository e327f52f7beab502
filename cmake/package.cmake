# `cpack` in the build folder makes a .tar.gz and, where Debian's tools are, a .deb.
set(CPACK_GENERATOR TGZ)
find_program(WORLDSCAN_SHLIBDEPS dpkg-shlibdeps)
if(WORLDSCAN_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The worldscan contributors" CACHE STRING "The packages' maintainer")
string(JOIN "\n" CPACK_PACKAGE_DESCRIPTION
       "worldscan finds the places of a game map that players cannot reach or leave,"
       "those that the camera cannot see, and maps that reuse too little of their kit."
       "The package holds the program, and the C library with its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
# Source archives come from `git archive`, which leaves out builds and worlds.
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at need, so dpkg-shlibdeps does not see them.
string(REGEX MATCH "^[0-9]+" assimp_major ${WORLDSCAN_ASSIMP_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libassimp${assimp_major}, libmicrohttpd12")

include(CPack)
