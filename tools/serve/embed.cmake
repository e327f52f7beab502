# Writes OUTPUT, the C table of the web files. FILES lists, for each, its path in a URL and then its file.
set(arrays "")
set(rows "")
set(index 0)
while(FILES)
    list(POP_FRONT FILES path file)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file_${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${path}\", file_${index}, sizeof file_${index} - 1},\n")
    math(EXPR index "${index} + 1")
endwhile()
file(WRITE ${OUTPUT} "#include \"tools/serve/web_files.h\"\n\n${arrays}\n"
                     "const web_file web_files[] = {\n${rows}    {NULL, NULL, 0}};\n")
