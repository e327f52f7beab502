/* worldscan_manual MAN_PAGE COMPLETION */
#include "tools/manual/manual.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool write_file(const char *path, void (*print)(void))
{
    if (freopen(path, "w", stdout)) {
        print();
        if (fflush(stdout) == 0 && !ferror(stdout))
            return true;
    }
    perror(path);
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: worldscan_manual MAN_PAGE COMPLETION\n", stderr);
        return EXIT_FAILURE;
    }
    bool written = write_file(argv[1], print_man_page) && write_file(argv[2], print_completion);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
