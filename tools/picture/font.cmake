# Pictures' text is drawn by stb_truetype, in a font that is built into the program.
find_path(WORLDSCAN_STB_FOLDER stb/stb_truetype.h REQUIRED)
find_file(WORLDSCAN_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF NO_CMAKE_FIND_ROOT_PATH)
set_source_files_properties(picture/font.c PROPERTIES
                            COMPILE_DEFINITIONS "PICTURE_FONT_FILE=\"${WORLDSCAN_FONT}\""
                            OBJECT_DEPENDS ${WORLDSCAN_FONT})

# The font's licence asks that its notice goes with it.
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/worldscan
        RENAME LICENSE.dejavu OPTIONAL)
