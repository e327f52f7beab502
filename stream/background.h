#ifndef WS_BACKGROUND_H
#define WS_BACKGROUND_H

/* Asks the system to let the calling thread give way to the loop's. Does nothing where it cannot. */
void ws__run_in_background(void);

#endif
