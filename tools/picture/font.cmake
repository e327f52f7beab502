# Pictures' text is drawn by stb_truetype, in a font that is built into the program.
find_path(WORLDSCAN_STB_FOLDER stb/stb_truetype.h REQUIRED)
find_file(WORLDSCAN_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF NO_CMAKE_FIND_ROOT_PATH)
set_source_files_properties(picture/font.c PROPERTIES
                            COMPILE_DEFINITIONS "PICTURE_FONT_FILE=\"${WORLDSCAN_FONT}\""
                            OBJECT_DEPENDS ${WORLDSCAN_FONT})

# The font's licence asks that its notice goes with it.
get_filename_component(font_folder ${WORLDSCAN_FONT} DIRECTORY)
find_file(WORLDSCAN_FONT_LICENSE NAMES LICENSE copyright NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          PATHS ${font_folder} ${font_folder}/.. /usr/share/doc/fonts-dejavu-core
                /usr/share/licenses/dejavu-sans-fonts /usr/share/licenses/ttf-dejavu)
if(WORLDSCAN_FONT_LICENSE)
    install(FILES ${WORLDSCAN_FONT_LICENSE} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/worldscan
            RENAME LICENSE.dejavu)
else()
    message(WARNING "The font's licence was not found; to ship the program, set WORLDSCAN_FONT_LICENSE")
endif()
