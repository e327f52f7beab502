#include "tools/model/materials.h"

#include "tools/base/failure.h"
#include "tools/base/unicode.h"
#include "tools/picture/picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_BYTES = 32 /* of a user's name; Blender keeps 63 of the whole */
};

/* A face has the colour of the first of its verdicts. */
static const struct {
    uint32_t flag;
    const char *word;
    ws_kind kind;
} verdicts[] = {{WS_SLAB_UNREACHABLE, "unreachable", WS_KIND_UNREACHABLE},
                {WS_SLAB_TRAPPED, "trapped", WS_KIND_TRAP},
                {WS_SLAB_OCCLUDED, "occluded", WS_KIND_OCCLUSION}};

enum {
    VERDICT_SETS = 1 << COUNT_OF(verdicts)
};

static bool is_safe(character letter)
{
    uint32_t code = letter.code;
    if (code < 0x80)
        return (code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') ||
               code == '_' || code == '-';
    bool may_be_space =
        code <= 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x206F) || code == 0x3000;
    return !may_be_space && character_is_printable(letter) && character_columns(letter) > 0;
}

safe_name safe_name_of(const char *name)
{
    safe_name safe = {"_"};
    size_t length = 0;
    for (character next; *name && length < NAME_BYTES; name += next.size) {
        next = character_at(name);
        size_t size = is_safe(next) ? next.size : 1;
        memcpy(safe.text + length, is_safe(next) ? name : "_", size);
        length += size;
    }
    return safe;
}

typedef struct ranked_look {
    const ws_module_look *look;
    uint32_t index;
} ranked_look;

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const ranked_look *)a)->look->id, ((const ranked_look *)b)->look->id);
}

ws_status materials_open(material_table *table, ws_snapshot *snapshot, const ws_map *map, ws_error *error)
{
    *table = (material_table){0};
    ws_status status = ws_snapshot_looks(snapshot, map, &table->looks, error);
    if (status != WS_OK)
        return status;
    uint32_t modules = table->looks->count;
    table->count = modules * VERDICT_SETS + WS_KIND_LIMIT;
    table->ranks = calloc(modules + 1, sizeof *table->ranks);
    table->by_rank = calloc(modules + 1, sizeof(const ws_module_look *));
    table->used = calloc(table->count, sizeof *table->used);
    ranked_look *sorted = calloc(modules + 1, sizeof *sorted);
    bool fits = table->ranks && table->by_rank && table->used && sorted;
    for (uint32_t i = 0; fits && i < modules; i++)
        sorted[i] = (ranked_look){table->looks->modules[i], i};
    if (fits)
        qsort(sorted, modules, sizeof *sorted, compare_ids);
    for (uint32_t rank = 0; fits && rank < modules; rank++) {
        table->ranks[sorted[rank].index] = rank;
        table->by_rank[rank] = sorted[rank].look;
    }
    free(sorted);
    return fits ? WS_OK : fail_for_memory(error);
}

void materials_close(material_table *table)
{
    free(table->ranks);
    free(table->by_rank);
    free(table->used);
}

uint32_t material_of_module(const material_table *table, uint32_t module, uint32_t flags)
{
    uint32_t material = table->ranks[module] * VERDICT_SETS;
    for (uint32_t i = 0; i < COUNT_OF(verdicts); i++)
        material |= flags & verdicts[i].flag ? 1U << i : 0;
    return material;
}

uint32_t material_of_kind(const material_table *table, ws_kind kind)
{
    return table->looks->count * VERDICT_SETS + kind;
}

static void append(safe_name *name, const char *mark, const char *word)
{
    size_t length = strlen(name->text);
    snprintf(name->text + length, sizeof name->text - length, "%s%s", mark, word);
}

safe_name material_name(const material_table *table, uint32_t material)
{
    uint32_t rank = material / VERDICT_SETS;
    if (rank >= table->looks->count) {
        safe_name name = {"finding"};
        append(&name, ".", ws_kind_name((ws_kind)(material - material_of_kind(table, 0))));
        return name;
    }
    const char *id = table->by_rank[rank]->id;
    safe_name name = safe_name_of(id);
    if (strcmp(name.text, id) != 0) {
        char number[16];
        snprintf(number, sizeof number, "%u", rank);
        append(&name, "~", number);
    }
    for (uint32_t i = 0; i < COUNT_OF(verdicts); i++)
        if (material >> i & 1)
            append(&name, ".", verdicts[i].word);
    return name;
}

void material_colour(const material_table *table, uint32_t material, double colour[3])
{
    uint32_t rank = material / VERDICT_SETS, set = material % VERDICT_SETS;
    if (rank < table->looks->count && !set) {
        for (size_t i = 0; i < 3; i++)
            colour[i] = table->by_rank[rank]->color[i] / 255.0;
        return;
    }
    uint32_t packed =
        picture_colour_of_kind(rank < table->looks->count ? verdicts[__builtin_ctz(set)].kind
                                                          : (ws_kind)(material - material_of_kind(table, 0)));
    for (size_t i = 0; i < 3; i++)
        colour[i] = (packed >> (16 - 8 * i) & 0xFF) / 255.0;
}
