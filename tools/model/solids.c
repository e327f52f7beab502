#include "tools/model/solids.h"

int32_t raised_top(const model *mesh, const ws_slab *slab, const ws_slab *above)
{
    if (slab->block_height <= 0 || !(slab->flags & WS_SLAB_SURFACE) ||
        mesh->materials.looks->modules[slab->module]->walkable)
        return slab->top;
    int64_t top = (int64_t)slab->top + slab->block_height, limit = above ? above->bottom : INT32_MAX;
    return (int32_t)(top < limit ? top : limit);
}

static solid solid_of(const model *mesh, const ws_slab *slab, const ws_slab *above)
{
    uint32_t bare = material_of_module(&mesh->materials, slab->module, 0);
    bool bottomless = slab->flags & WS_SLAB_BOTTOMLESS, endless = slab->flags & WS_SLAB_ENDLESS;
    return (solid){.bottom = bottomless ? mesh->lowest : slab->bottom,
                   .top = endless ? mesh->highest : raised_top(mesh, slab, above),
                   .underside = bottomless ? NO_MATERIAL : bare,
                   .sides = bare,
                   .surface = endless ? NO_MATERIAL
                                      : material_of_module(&mesh->materials, slab->module, slab->flags)};
}

static bool add_solid(model *mesh, solid_layer layer, const ws_slab *slab, const ws_slab *above,
                      uint64_t sealed_volume)
{
    solid made = solid_of(mesh, slab, above);
    if (layer == LAYER_CAVITIES) {
        if (!above || sealed_volume < mesh->least_cavity)
            return true;
        uint32_t cast = material_of_kind(&mesh->materials, WS_KIND_CAVITY);
        made = (solid){slab->top, above->bottom, cast, cast, cast};
    } else if (layer == LAYER_PROBLEMS) {
        if (made.surface == made.sides || made.surface == NO_MATERIAL)
            return true;
        made = (solid){made.top, made.top, NO_MATERIAL, NO_MATERIAL, made.surface};
    } else if (above && sealed_volume > 0) {
        made.top = above->bottom;
    }
    return LIST_PUSH(&mesh->shape->solids, made);
}

bool shape_solids(model *mesh, solid_layer layer, const uint64_t *volumes)
{
    const block *read = mesh->read;
    solid_block *shape = mesh->shape;
    ws_box box = mesh->request.box;
    shape->solids.count = 0;
    for (int32_t y = -1; y <= BLOCK_SIDE; y++) {
        for (int32_t x = -1; x <= BLOCK_SIDE; x++) {
            int64_t tile_x = (int64_t)read->corner.x + x, tile_y = (int64_t)read->corner.y + y;
            bool inside = tile_x >= box.x0 && tile_x <= box.x1 && tile_y >= box.y0 && tile_y <= box.y1;
            column_range column = read->columns[column_at(x, y)];
            uint32_t first = (uint32_t)shape->solids.count;
            for (uint32_t i = column.first; inside && i < column.end; i++) {
                const ws_slab *slab = &read->slabs.items[i];
                if (!add_solid(mesh, layer, slab, i + 1 < column.end ? slab + 1 : NULL,
                               volumes ? volumes[i] : 0))
                    return false;
            }
            shape->columns[column_at(x, y)] = (column_range){first, (uint32_t)shape->solids.count};
        }
    }
    return true;
}
