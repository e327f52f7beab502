file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
worldscan_layer(ws_stream ${sources})
target_compile_definitions(ws_stream PRIVATE WS_VERSION="${PROJECT_VERSION}")
set_source_files_properties(background.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
