/*
 * The markers and links of an export. A whole map keeps all of its own, so that maps exported one by one make
 * the same world again. A box keeps those that work within it.
 */
#include "stream/export/export.h"

#include <string.h>

static bool is_on_map(const ws_export_part *part, const ws_spot *spot)
{
    return !spot->map || strcmp(spot->map, part->map) == 0;
}

static bool meets_part(const ws_export_part *part, const ws_spot *spot, int32_t width, int32_t height)
{
    return is_on_map(part, spot) &&
           (part->whole || ws__boxes_meet(part->box, ws__spot_box(spot, width, height)));
}

static bool keeps_marker(const ws_export_part *part, const ws_marker *marker)
{
    bool has_size = ws__marker_is(marker, "keepOut");
    return meets_part(part, &marker->spot, has_size ? marker->width : 1, has_size ? marker->height : 1);
}

static bool starts_in_part(const ws_export_part *part, const ws_link *link)
{
    return meets_part(part, &link->from, link->width, link->height);
}

static bool ends_in_part(const ws_export_part *part, const ws_link *link)
{
    return meets_part(part, &link->to, 1, 1);
}

static bool keeps_link(const ws_export_part *part, const ws_link *link)
{
    return starts_in_part(part, link) && (part->whole || ends_in_part(part, link));
}

static void put_spot(ws_json_out *out, const ws_export_part *part, const ws_spot *spot, int32_t width,
                     int32_t height)
{
    ws__out_text(out, "map", spot->map ? spot->map : part->map);
    ws__out_integers(out, "at", (int32_t[]){spot->at.x, spot->at.y, spot->at.z}, spot->has_z ? 3 : 2);
    if (width > 1 || height > 1)
        ws__out_integers(out, "size", (int32_t[]){width, height}, 2);
}

static void put_marker(ws_json_out *out, const ws_export_part *part, const ws_marker *marker)
{
    ws__out_line(out);
    ws__out_open(out, NULL, '{');
    ws__out_text(out, "id", marker->id);
    ws__out_text(out, "kind", marker->kind);
    put_spot(out, part, &marker->spot, marker->width, marker->height);
    if (marker->reach)
        ws__out_integer(out, "reach", marker->reach);
    ws__out_text(out, "grants", marker->grants);
    ws__out_close(out, '}');
}

static void put_link(ws_json_out *out, const ws_export_part *part, const ws_link *link)
{
    ws__out_line(out);
    ws__out_open(out, NULL, '{');
    ws__out_text(out, "id", link->id);
    ws__out_open(out, "from", '{');
    put_spot(out, part, &link->from, link->width, link->height);
    ws__out_close(out, '}');
    ws__out_open(out, "to", '{');
    put_spot(out, part, &link->to, 1, 1);
    ws__out_close(out, '}');
    if (link->two_way)
        ws__out_bool(out, "twoWay", true);
    ws__out_text(out, "requires", link->key);
    ws__out_close(out, '}');
}

void ws__export_places(ws_json_out *out, const ws_export_part *part)
{
    ws__out_line(out);
    ws__out_open(out, "markers", '[');
    for (size_t i = 0; i < part->places.markers.count; i++)
        if (keeps_marker(part, &part->places.markers.items[i]))
            put_marker(out, part, &part->places.markers.items[i]);
    ws__out_line(out);
    ws__out_close(out, ']');
    ws__out_line(out);
    ws__out_open(out, "links", '[');
    for (size_t i = 0; i < part->places.links.count; i++)
        if (keeps_link(part, &part->places.links.items[i]))
            put_link(out, part, &part->places.links.items[i]);
    ws__out_line(out);
    ws__out_close(out, ']');
}

static void warn_of_entrances(const ws_observer *observer, const ws_export_part *part)
{
    bool world_has_one = false, part_has_one = false;
    for (size_t i = 0; i < part->places.markers.count; i++) {
        const ws_marker *marker = &part->places.markers.items[i];
        world_has_one |= ws__marker_is(marker, "entrance");
        part_has_one |= ws__marker_is(marker, "entrance") && keeps_marker(part, marker);
    }
    if (world_has_one && !part_has_one)
        ws__warn(
            observer,
            "no entrance lies in what was exported of map \"%s\", so an audit of the export alone starts "
            "from its largest region",
            part->map);
}

typedef struct link_tally {
    size_t count;
    const char *first;
} link_tally;

static void warn_of_links(const ws_observer *observer, const ws_export_part *part)
{
    link_tally dropped = {0}, leaving = {0};
    for (size_t i = 0; i < part->places.links.count; i++) {
        const ws_link *link = &part->places.links.items[i];
        link_tally *tally = keeps_link(part, link) ? &leaving : &dropped;
        if (starts_in_part(part, link) != ends_in_part(part, link) && tally->count++ == 0)
            tally->first = link->id;
    }
    if (dropped.count)
        ws__warn(observer, "the export leaves out %zu %s \"%s\", with an end outside it", dropped.count,
                 dropped.count == 1 ? "link," : "links, such as", dropped.first);
    if (leaving.count)
        ws__warn(observer,
                 "the export keeps %zu %s \"%s\", to another map; import that map too, or an audit finds a "
                 "broken link",
                 leaving.count, leaving.count == 1 ? "link," : "links, such as", leaving.first);
}

void ws__export_warn_of_places(const ws_observer *observer, const ws_export_part *part)
{
    warn_of_entrances(observer, part);
    warn_of_links(observer, part);
}
