/* The modules of an exported kit, and the characters that stand for them. */
#include "partition/text/words.h"
#include "stream/export/export.h"

#include <string.h>

static void add_module(ws_export_legend *legend, ws_exported_module module)
{
    if (!module.original)
        module.module.heft = ws__rules_heft(&legend->model->rules, &module.module, module.module.id);
    if (!WS_PUSH(legend->arena, &legend->modules, module))
        ws__store_out_of_memory(legend->store);
}

void ws__legend_open(ws_export_legend *legend)
{
    const ws_rules *rules = &legend->model->rules;
    for (size_t i = 0; i < rules->modules.count; i++)
        add_module(legend, (ws_exported_module){.module = rules->modules.items[i]});
}

void ws__legend_close(ws_export_legend *legend)
{
    ws__table_free(&legend->numbers);
}

/* A tile of a tileset, which the rules define without listing it. */
static uint32_t add_unlisted(ws_export_legend *legend, ws_module module, const char *id)
{
    module.id = id;
    add_module(legend, (ws_exported_module){.module = module});
    return (uint32_t)legend->modules.count;
}

static uint32_t number_of_name(ws_export_legend *legend, ws_name name)
{
    const ws_rules *rules = &legend->model->rules;
    uint64_t *number = ws__table_entry(&legend->numbers, name);
    if (!number) {
        ws__store_out_of_memory(legend->store);
        return 0;
    }
    if (!*number) {
        const char *id = ws__store_name_text(legend->store, name, legend->arena);
        const ws_module *module = ws__rules_module(rules, id);
        if (module && !module->id)
            *number = add_unlisted(legend, *module, id);
        else if (module)
            *number = (uint64_t)(module - rules->modules.items) + 1;
        else
            ws__store_fail(legend->store, WS_DAMAGED,
                           "a cell names a module that its map lacks; import the map again");
    }
    return (uint32_t)*number;
}

static bool behave_alike(const ws_module *a, const ws_module *b)
{
    const ws_traits *first = &a->traits, *second = &b->traits;
    return first->walkable == second->walkable && first->block_height == second->block_height &&
           first->fenced == second->fenced && first->enter_from == second->enter_from &&
           first->exit_to == second->exit_to && first->door == second->door &&
           strcmp(a->key ? a->key : "", b->key ? b->key : "") == 0;
}

/* "grass~1", "grass~2" and so on, passing over ids that the rules have taken. */
static const char *derived_id(const ws_export_legend *legend, const ws_module *original, uint32_t siblings)
{
    for (uint32_t suffix = 1;; suffix++) {
        const char *id = ws__arena_format(legend->arena, "%s~%u", original->id, suffix);
        if (!id || (!ws__rules_module(&legend->model->rules, id) && siblings-- == 0))
            return id;
    }
}

/* A kit file has no overrides, so each new mix of traits becomes a module. */
static uint32_t number_with_overrides(ws_export_legend *legend, uint32_t plain, const ws_piece *piece)
{
    const ws_module *original = &legend->modules.items[plain - 1].module;
    ws_module wanted = *original;
    wanted.traits = ws__piece_traits(legend->model, piece);
    if (piece->overrides & WS_OVERRIDE_KEY)
        wanted.key =
            piece->traits.key ? ws__store_name_text(legend->store, piece->traits.key, legend->arena) : NULL;
    if (behave_alike(&wanted, original))
        return plain;
    uint32_t siblings = 0;
    for (size_t i = legend->model->rules.modules.count; i < legend->modules.count; i++) {
        const ws_exported_module *derived = &legend->modules.items[i];
        if (derived->original == plain && behave_alike(&wanted, &derived->module))
            return (uint32_t)i + 1;
        siblings += derived->original == plain;
    }
    wanted.id = derived_id(legend, original, siblings);
    add_module(legend, (ws_exported_module){.module = wanted, .original = plain});
    return (uint32_t)legend->modules.count;
}

uint32_t ws__legend_number(ws_export_legend *legend, const ws_piece *piece)
{
    uint32_t number = piece->module ? number_of_name(legend, piece->module) : 0;
    if (number && piece->overrides && ws__piece_has_surface(piece) && !legend->arena->failed)
        number = number_with_overrides(legend, number, piece);
    if (legend->arena->failed)
        ws__store_out_of_memory(legend->store);
    if (!number || ws__store_check(legend->store, NULL) != WS_OK)
        return 0;
    legend->modules.items[number - 1].used = true;
    return number;
}

/* One that can be seen, and that needs no escape, so that the rows stay a picture of the map. */
static bool suits_a_row(uint32_t code)
{
    return code > ' ' && code != '"' && code != '\\' && (code < 0x7F || code > 0xA0);
}

static void set_symbol(ws_exported_module *module, uint32_t code)
{
    module->symbol_size = (uint8_t)ws__utf8_encode(code, module->symbol);
}

static void keep_own_symbols(ws_export_legend *legend)
{
    const ws_rules *rules = &legend->model->rules;
    for (size_t i = 0; i < rules->legend.count; i++) {
        const ws_legend_entry *entry = &rules->legend.items[i];
        const ws_module *module = entry->module ? ws__rules_module(rules, entry->module) : NULL;
        uint32_t code = 0;
        if (module && !module->id)
            continue;
        if (!module || ws__utf8_decode(entry->symbol, &code) != strlen(entry->symbol) || !suits_a_row(code))
            continue;
        ws_exported_module *exported = &legend->modules.items[module - rules->modules.items];
        if (!exported->symbol_size)
            set_symbol(exported, code);
    }
}

/* ASCII letters, accented ones, then ideographs, of which there are more than a map can have modules. */
static uint32_t next_letter(uint32_t code)
{
    static const uint32_t leaps[][2] = {
        {0, 'a'}, {'z', 'A'}, {'Z', 0xC0}, {0x2AF, 0x4E00}, {0x9FFF, 0x20000}};
    for (size_t i = 0; i < WS_COUNT_OF(leaps); i++)
        if (code == leaps[i][0])
            return leaps[i][1];
    return code + 1;
}

/* A character that the map's legend has keeps its meaning, so the same rules file suits the export. */
static bool is_free(const ws_export_legend *legend, uint32_t code)
{
    char symbol[5] = "";
    ws__utf8_encode(code, symbol);
    return !ws__rules_legend(&legend->model->rules, symbol);
}

void ws__legend_choose_symbols(ws_export_legend *legend)
{
    uint32_t customary[2] = {'#', '.'}, letter = 0; /* by `walkable`; 0 once it is given */
    keep_own_symbols(legend);
    for (size_t i = 0; i < legend->modules.count; i++) {
        ws_exported_module *exported = &legend->modules.items[i];
        if (!exported->used || exported->symbol_size)
            continue;
        uint32_t code = customary[exported->module.traits.walkable];
        customary[exported->module.traits.walkable] = 0;
        while (!code || !is_free(legend, code))
            code = letter = next_letter(letter);
        set_symbol(exported, code);
    }
}
