/* A file system for SQLite that goes wrong at a chosen step. Making, writing, cutting, flushing or deleting a
   file is a step. It never waits, for the disk or for other processes. */
#ifndef TEST_FAULTY_DISK_H
#define TEST_FAULTY_DISK_H

typedef enum disk_fault {
    NO_FAULT,
    KILL,     /* SIGKILL, in the middle of the step if that is a write */
    FAIL_ONE, /* an I/O error at that step alone */
    FILL_UP   /* from that step on, no file can be made or can grow */
} disk_fault;

void install_faulty_disk(void);

/* Counts steps afresh, from 0. */
void plan_fault(disk_fault fault, int step);
int disk_steps(void);

/* The step at which the fault first struck, or -1. */
int struck_step(void);

#endif
