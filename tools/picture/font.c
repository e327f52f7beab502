/* The font's file, and the code of stb_truetype. */
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

__asm__(".pushsection .rodata\n"
        ".balign 4\n"
        ".global picture_font\n"
        ".hidden picture_font\n"
        "picture_font:\n"
        ".incbin \"" PICTURE_FONT_FILE "\"\n"
        ".popsection\n");
