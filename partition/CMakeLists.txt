file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
worldscan_layer(ws_partition ${sources})

# assimp is not linked: it is loaded when a mesh is read, in the version whose headers are seen here.
pkg_check_modules(WORLDSCAN_ASSIMP REQUIRED assimp>=5.2)
string(REGEX MATCH "^[0-9]+" assimp_major ${WORLDSCAN_ASSIMP_VERSION})
set_source_files_properties(import/mesh/assimp.c import/mesh/assimp_files.c PROPERTIES
    INCLUDE_DIRECTORIES "${WORLDSCAN_ASSIMP_INCLUDE_DIRS}"
    COMPILE_DEFINITIONS WS_ASSIMP_MAJOR="${assimp_major}")
