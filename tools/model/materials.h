/* A material for each module and set of verdicts, and one for each kind of finding that has a shape of its
   own. They are numbered in the order of the modules' ids. */
#ifndef MODEL_MATERIALS_H
#define MODEL_MATERIALS_H

#include "worldscan.h"

typedef struct material_table {
    const ws_map_looks *looks;
    uint32_t *ranks; /* by index in the looks */
    const ws_module_look **by_rank;
    bool *used;     /* by material */
    uint32_t count; /* of materials */
} material_table;

/* Letters, digits and a few marks: no format or importer gives it a meaning. */
typedef struct safe_name {
    char text[128];
} safe_name;

safe_name safe_name_of(const char *name);

/* Close it on failure too. */
ws_status materials_open(material_table *table, ws_snapshot *snapshot, const ws_map *map, ws_error *error);
void materials_close(material_table *table);

/* `flags` are a slab's; only its verdicts count. */
uint32_t material_of_module(const material_table *table, uint32_t module, uint32_t flags);
uint32_t material_of_kind(const material_table *table, ws_kind kind);

/* "grass", "grass.unreachable" or "finding.cavity". No two are the same. */
safe_name material_name(const material_table *table, uint32_t material);

/* Red, green and blue from 0 to 1, in sRGB. */
void material_colour(const material_table *table, uint32_t material, double colour[3]);

#endif
