# The schema is written once, in schemas/, and built in from there.
foreach(name world cache)
    set(path ${PROJECT_SOURCE_DIR}/schemas/${name}.sql)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," ${name}_sql_bytes ${hex})
endforeach()
configure_file(schema_text.c.in schema_text.c @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.c)
worldscan_layer(ws_store ${sources} ${CMAKE_CURRENT_BINARY_DIR}/schema_text.c)
