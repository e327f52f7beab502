# Sets web_table to the source that holds the page and Leaflet, and builds it.
find_path(WORLDSCAN_LEAFLET_DIR leaflet.css PATHS /usr/share/javascript/leaflet NO_CMAKE_FIND_ROOT_PATH REQUIRED
          DOC "The folder of leaflet.js and leaflet.css; Debian has them in libjs-leaflet")
set(leaflet_script ${WORLDSCAN_LEAFLET_DIR}/leaflet.min.js)
if(NOT EXISTS ${leaflet_script})
    set(leaflet_script ${WORLDSCAN_LEAFLET_DIR}/leaflet.js)
endif()
set(web_sources ${leaflet_script} ${WORLDSCAN_LEAFLET_DIR}/leaflet.css)
set(web_pairs /leaflet/leaflet.js ${leaflet_script} /leaflet/leaflet.css ${WORLDSCAN_LEAFLET_DIR}/leaflet.css)

# Leaflet's licence asks that its notice go wherever its code does.
find_file(WORLDSCAN_LEAFLET_LICENSE NAMES LICENSE copyright NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          PATHS ${WORLDSCAN_LEAFLET_DIR} ${WORLDSCAN_LEAFLET_DIR}/.. /usr/share/doc/libjs-leaflet)
if(WORLDSCAN_LEAFLET_LICENSE)
    install(FILES ${WORLDSCAN_LEAFLET_LICENSE} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/worldscan
            RENAME LICENSE.leaflet)
else()
    message(WARNING "Leaflet's licence was not found; to ship the program, set WORLDSCAN_LEAFLET_LICENSE")
endif()

file(GLOB page_files CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.svg)
list(FILTER page_files EXCLUDE REGEX "\\.config\\.js$")
foreach(file ${page_files})
    get_filename_component(name ${file} NAME)
    list(APPEND web_sources ${file})
    list(APPEND web_pairs /${name} ${file})
endforeach()

set(web_table ${CMAKE_CURRENT_BINARY_DIR}/web_table.c)
add_custom_command(OUTPUT ${web_table} DEPENDS ${web_sources} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${web_table} "-DFILES=${web_pairs}"
                           -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
