/* Baselines and the gate through the public API; any failure fails the test. */
#ifndef TEST_GATING_H
#define TEST_GATING_H

#include "tests/stream/worlds.h"

/* A finding that outlives its listing. */
typedef struct kept_finding {
    char id[160], map[REF_NAME_SIZE], waiver_reason[REF_NAME_SIZE];
    ws_kind kind;
    ws_point at;
    ws_box bounds;
    uint64_t size, former_size; /* tiles, or a cavity's volume */
    ws_severity severity;
    ws_standing standing;
} kept_finding;

typedef struct finding_list {
    kept_finding *items; /* the caller frees them */
    size_t count;
} finding_list;

#define ALL_STANDINGS UINT32_MAX

finding_list list_findings(ws_snapshot *snapshot, ws_query query);
finding_list list_by_standing(ws_snapshot *snapshot, uint32_t standings);

/* A temporary world of the model, scanned. `rules` is the text of rules.json, or NULL. */
ws_world *scanned_world(const ref_world *model, const char *rules, int32_t cell_side);

/* Scans with this text as rules.json. */
ws_work rescan(ws_world *world, const char *rules);

/* Returns how many findings it has. */
uint64_t write_baseline(ws_world *world, const char *path);
void write_model_baseline(const ref_world *model, int32_t cell_side, const char *path);

typedef struct gate_run {
    ws_baseline *baseline;
    ws_snapshot *snapshot;
    const ws_gate *gate;
    finding_list all; /* the fixed too */
} gate_run;

/* `baseline_path` and `today` may be NULL. */
gate_run run_gate(ws_world *world, const char *baseline_path, const char *today);
void end_gate(gate_run *run);

/* "new=1 fixed=2 failing=1", without the zeros. Valid until the next call. */
const char *outcome(const gate_run *run);

/* The same for a fresh world of the model. */
const char *outcome_of(const ref_world *model, int32_t cell_side, const char *baseline_path);

/* The map "room" from (-20, -20) to (20, 20): all wall, but for an entrance in its last corner. */
ref_world *rock_model(void);

#endif
