#include "tests/stream/worlds.h"

#include <stdio.h>

int32_t cell_side_at(int index)
{
    return 4 << index;
}

ws_world *create_world(const char *path)
{
    ws_error error;
    ws_world *world;
    assert_ok(ws_world_open(path, WS_OPEN_CREATE, NULL, &world, &error));
    return world;
}

ws_work import_file(ws_world *world, const char *source, const char *rules_path, int32_t cell_side)
{
    ws_error error;
    ws_work work = WS_WORK_INIT;
    ws_import_options options = WS_IMPORT_OPTIONS_INIT;
    options.sources = &source;
    options.source_count = 1;
    options.rules_path = rules_path;
    options.cell_side = (uint32_t)cell_side;
    assert_ok(ws_import(world, &options, &work, &error));
    return work;
}

ws_work scan_world(ws_world *world, const ws_scan_options *options)
{
    ws_error error;
    ws_work work = WS_WORK_INIT;
    assert_ok(ws_scan(world, options, &work, &error));
    return work;
}

ws_map first_map(ws_world *world)
{
    ws_error error;
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ck_assert_ptr_nonnull(ws_snapshot_map(snapshot, 0));
    ws_map map = *ws_snapshot_map(snapshot, 0);
    map.id = map.label = map.source = map.format = NULL;
    ws_snapshot_close(snapshot);
    return map;
}

ws_world *audited_world(const ref_world *model, int32_t cell_side)
{
    ref_write_kit(model, "kit.json");
    ws_world *world = create_world(NULL);
    import_file(world, "kit.json", NULL, cell_side);
    scan_world(world, NULL);
    char label[32];
    snprintf(label, sizeof label, "cell side %d", cell_side);
    ref_audit *audit = ref_audit_new(model);
    ref_assert_agrees(world, audit, (uint64_t)cell_side, label);
    ref_audit_free(audit);
    return world;
}

ws_map audited_map(const ref_world *model, int32_t cell_side)
{
    ws_world *world = audited_world(model, cell_side);
    ws_map map = first_map(world);
    ws_world_close(world);
    return map;
}

ref_world *plain_model(ws_box box, int module)
{
    ref_world *model = ref_world_new();
    ref_add_module(model, "floor", '.', true, 0);
    ref_add_module(model, "wall", '#', false, 2);
    ref_set_name(model->rules.camera.rule, "off");
    model->rules.camera.range = 1;
    model->rules.min_reuse_permille = 0;
    ref_add_map(model, "room", box, module);
    return model;
}

void put_box(ref_world *model, ws_box box, int module, int32_t floor)
{
    ref_fill(&model->maps[0], box, (ref_tile){.module = module, .floor = floor});
}

void put_tile(ref_world *model, int32_t x, int32_t y, int module)
{
    put_box(model, (ws_box){x, y, x, y}, module, 0);
}

void put_spans(ref_world *model, ws_box box, int module, int32_t bottom, int32_t top)
{
    for (int64_t y = box.y0; y <= box.y1; y++)
        for (int64_t x = box.x0; x <= box.x1; x++)
            ck_assert(ref_add_span(ref_tile_at(model->maps, x, y), (ref_span){bottom, top, module, false}));
}

void put_entrance(ref_world *model, int32_t x, int32_t y)
{
    ref_add_marker(model, "start", "entrance", ref_spot_at(model->maps[0].id, x, y));
}

void check_each_map(ws_world *world, const ref_world *model, const ref_audit *audit, test_random *random,
                    map_check *check)
{
    ws_error error;
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    for (int i = 0; i < model->map_count; i++)
        check(random, snapshot, &audit->maps[i]);
    ws_snapshot_close(snapshot);
}

void check_scanned_maps(ref_world *model, int32_t cell_side, test_random *random, map_check *check)
{
    ref_audit *audit = ref_audit_new(model);
    ref_write_kit(model, "kit.json");
    ws_world *world = create_world(NULL);
    import_file(world, "kit.json", NULL, cell_side);
    scan_world(world, NULL);
    check_each_map(world, model, audit, random, check);
    ws_world_close(world);
    ref_audit_free(audit);
    ref_world_free(model);
}
