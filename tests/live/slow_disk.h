/* Holds up every read of a world file by threads other than the one that installed it, until it is released.
 */
#ifndef TEST_SLOW_DISK_H
#define TEST_SLOW_DISK_H

/* Applies to connections opened afterwards. It starts released. */
void install_slow_disk(void);
void hold_reads(void);
void release_reads(void);

#endif
