/* The storeys of an export, in an order that does not depend on the cell size. */
#include "stream/export/export.h"

static int by_place(const void *left, const void *right)
{
    const ws_exported_span *a = left, *b = right;
    return ws__point_compare((ws_point){a->x, a->y, a->bottom}, (ws_point){b->x, b->y, b->bottom});
}

static void put_end(ws_json_out *out, int32_t height, bool has_end)
{
    if (has_end)
        ws__out_integer(out, NULL, height);
    else
        ws__out_json(out, NULL, "null");
}

void ws__export_spans(ws_json_out *out, const ws_export_legend *legend, ws_exported_spans *spans)
{
    WS_SORT(spans, by_place);
    for (size_t i = 0; i < spans->count; i++) {
        const ws_exported_span *span = &spans->items[i];
        ws__out_line(out);
        ws__out_open(out, NULL, '[');
        ws__out_integer(out, NULL, span->x);
        ws__out_integer(out, NULL, span->y);
        put_end(out, span->bottom, span->bottom != WS_BOTTOMLESS);
        put_end(out, span->top, !span->endless);
        ws__out_text(out, NULL, legend->modules.items[span->module - 1].module.id);
        ws__out_close(out, ']');
    }
}
