/* The man page and the bash completion, made at build time from the program's tables of commands and options.
 */
#ifndef MANUAL_H
#define MANUAL_H

/* Both write to standard output. */
void print_man_page(void);
void print_completion(void);

#endif
