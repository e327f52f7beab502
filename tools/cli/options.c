#include "tools/cli/options.h"

#include "tools/cli/values.h"
#include "tools/report/prose.h"

#define INTO(member) .field = offsetof(arguments, member)

/* Help lists options in this order. A name may have several rows, for commands that mean it differently. */
static const option options[] = {
    {"--db", "WORLD", GROUP_STORING, "the world file; made if it is missing", read_text, INTO(db)},
    {"--rules", "FILE", GROUP_STORING, "modules, limits, camera and entrances, as JSON", read_text,
     INTO(rules)},
    {"--cell", "N", GROUP_STORING, "cell side: a power of two from 4 to 256 (default 256)", read_power_of_two,
     INTO(cell), .least = 4, .most = 256},
    {"--as", "FORMAT", GROUP_READING,
     "read sources as tiled, ldtk, kit, movingai, vox, mesh, doom, pgm, png or csv", read_text,
     INTO(source_format)},
    {"--threads", "N", GROUP_RASTERISING, "that rasterise meshes, 1 to 256 (default: one for each processor)",
     read_number, INTO(threads), .least = 1, .most = 256},

    {"--kind", "KIND", GROUP_GENERATING, "terrain (default), noise, maze or checkerboard", read_text,
     INTO(generator)},
    {"--size", "N", GROUP_GENERATING, "the side of the map, in tiles (default 1024)", read_number, INTO(size),
     .least = 1, .most = 1 << 24},
    {"--seed", "N", GROUP_GENERATING, "the same seed gives the same map (default 1)", read_number, INTO(seed),
     .most = UINT64_MAX},

    {"--rules", "FILE", GROUP_NEW_RULES, "replace the world's rules", read_text, INTO(rules)},
    {"--full", NULL, GROUP_SCANNING, "ignore stored results", read_flag, INTO(full)},
    {"--threads", "N", GROUP_SCANNING, "1 to 256 (default: one for each processor)", read_number,
     INTO(threads), .least = 1, .most = 256},
    {"--verbose", NULL, GROUP_SCANNING, "print time, threads and vector code on standard error", read_flag,
     INTO(verbose)},
    {"--label", "TEXT", GROUP_SCANNING, "name this scan in the history, such as by its commit", read_text,
     INTO(label)},
    {"--whole-baseline", NULL, GROUP_SCANNING, "exit 3 unless all of the baseline was scanned as it is now",
     read_flag, INTO(whole_baseline)},
    {"--report", "FORMAT=FILE", GROUP_SCANNING, "also write this report; may be repeated", read_report,
     .repeats = true},
    {"--watch", NULL, GROUP_WATCHING, "audit again on each save, and print what has changed", read_flag,
     INTO(watch)},

    {"--map", "MAP", GROUP_TRACING, "the map, if the world has several", read_text, INTO(map)},
    {"--at", "X,Y[,Z]", GROUP_TRACING, "the tile; Z chooses among its surfaces", read_coordinates, INTO(at),
     .least = 2, .most = 3},

    {"--map", "MAP", GROUP_COUNTING, "only this map", read_text, INTO(map)},
    {"--limit", "N", GROUP_COUNTING, "rows of each list in text; 0 lists all (default 10)", read_number,
     INTO(limit), .most = INT64_MAX},

    {"--map", "MAP", GROUP_QUERYING, "only this map; --at needs it if there are several", read_text,
     INTO(map)},
    {"--at", "X,Y[,Z]", GROUP_QUERYING, "one tile, with its surfaces and surroundings", read_coordinates,
     INTO(at), .least = 2, .most = 3},
    {"--box", "X0,Y0,X1,Y1", GROUP_QUERYING, "a box, by two opposite corners, both included",
     read_coordinates, INTO(box), .least = 4, .most = 6},
    {"--near", "X,Y", GROUP_QUERYING, "a circle around this tile", read_coordinates, INTO(near), .least = 2,
     .most = 3},
    {"--radius", "R", GROUP_QUERYING, "the radius of that circle", read_coordinates, INTO(radius), .most = 1},
    {"--source-units", NULL, GROUP_QUERYING | GROUP_TRACING | GROUP_EDITING,
     "the place is in the source's units and axes, not in tiles", read_flag, INTO(source_units)},
    {"--kind", "KIND[,KIND]", GROUP_QUERYING, "occlusion, unreachable, reuse, trap, marker, link or cavity",
     read_kinds, .repeats = true},
    {"--cells", NULL, GROUP_QUERYING, "list problem cells, not findings", read_flag, INTO(cells)},
    {"--tiles", NULL, GROUP_QUERYING, "list problem tiles, not findings", read_flag, INTO(tiles)},
    {"--standing", "WORD[,WORD]", GROUP_QUERYING, "new, worsened, unchanged, fixed or waived", read_standings,
     .repeats = true},

    {"--baseline", "FILE", GROUP_JUDGING, "accepted findings, to tell new ones from", read_text,
     INTO(baseline)},
    {"--today", "YYYY-MM-DD", GROUP_JUDGING, "the day on which to judge waivers (default: today, UTC)",
     read_date, INTO(today)},
    {"--out", "FILE", GROUP_ACCEPTING, "the baseline to write; - is standard output", read_text,
     INTO(save_path)},
    {"--limit", "N", GROUP_RECALLING, "the last N scans; 0 lists all (default 100)", read_number, INTO(limit),
     .most = INT64_MAX},

    {"--route", "FILE", GROUP_STREAMING, "where the sources go; - follows standard input", read_text,
     INTO(route)},
    {"--map", "MAP", GROUP_STREAMING, "the map of rows that name none", read_text, INTO(map)},
    {"--range", "R", GROUP_STREAMING, "load the cells within R tiles of a source", read_number, INTO(range),
     .most = UINT32_MAX},
    {"--margin", "M", GROUP_STREAMING,
     "keep them until they are M tiles farther (default: half the range, and at least a cell)", read_number,
     INTO(margin), .most = UINT32_MAX},
    {"--cone", "R[,DEGREES]", GROUP_STREAMING,
     "also load a cone ahead, R tiles long (default: 90 degrees wide)", read_cone, INTO(cone)},
    {"--realtime", NULL, GROUP_STREAMING, "keep to the route's times, even if cells come late", read_flag,
     INTO(realtime)},
    {"--cache", "SIZE", GROUP_STREAMING, "memory for cells, in bytes, K, M or G (default 64M)", read_size,
     INTO(cache)},
    {"--block", "N", GROUP_STREAMING, "load squares of N by N cells: 1 (default), 2, 4, 8 or 16",
     read_power_of_two, INTO(block), .least = 1, .most = 16},
    {"--threads", "N", GROUP_STREAMING, "that load, 1 to 255 (default: one for each processor, up to 4)",
     read_number, INTO(threads), .least = 1, .most = 255},

    {"--map", "MAP", GROUP_EDITING | GROUP_EXPORTING, "the map, if the world has several", read_text,
     INTO(map)},
    {"--module", "ID", GROUP_EDITING, "what is painted or added", read_text, INTO(module)},
    {"--add", NULL, GROUP_EDITING, "make the shape solid, instead of painting its surfaces", read_flag,
     INTO(add)},
    {"--carve", NULL, GROUP_EDITING, "make the shape air; needs no module", read_flag, INTO(carve)},
    {"--at", "X,Y[,Z]", GROUP_EDITING, "one tile; with Z, one of its surfaces or voxels", read_coordinates,
     INTO(at), .least = 2, .most = 3},
    {"--box", "X0,Y0,X1,Y1", GROUP_EDITING, "a box, by two opposite corners; with heights, X0,Y0,Z0,X1,Y1,Z1",
     read_coordinates, INTO(box), .least = 4, .most = 6},
    {"--box", "X0,Y0,X1,Y1", GROUP_EXPORTING, "a box, by two opposite corners, both included",
     read_coordinates, INTO(box), .most = 4},
    {"--sphere", "X,Y,Z,R", GROUP_EDITING, "all within R of a point", read_coordinates, INTO(sphere),
     .most = 4},
    {"--fill", "X,Y[,Z]", GROUP_EDITING, "this surface, and those of its module and storey that join it",
     read_coordinates, INTO(fill), .least = 2, .most = 3},
    {"--max-tiles", "N", GROUP_EDITING, "refuse an edit that covers more (default 16777216)", read_number,
     INTO(max_tiles), .least = 1, .most = INT64_MAX},
    {"--out", "FILE.json", GROUP_EXPORTING, "the kit file to write; - is standard output", read_text,
     INTO(save_path)},

    {"--limit", "N", GROUP_LISTING | GROUP_VERIFYING, "list at most N; 0 lists all (default 100)",
     read_number, INTO(limit), .most = INT64_MAX},
    {"--explain", NULL, GROUP_LISTING, "give advice for every pocket and trap, even on huge maps", read_flag,
     INTO(explain)},

    {"--out", "FILE", GROUP_GUESSING, "the rules file (default " RULES_FILE_NAME "); - prints it", read_text,
     INTO(out)},
    {"--force", NULL, GROUP_GUESSING | GROUP_COPYING, "replace the file if it exists", read_flag,
     INTO(force)},

    {"--format", "FORMAT", GROUP_OUTPUT | GROUP_EXPORTING | GROUP_ACCEPTING, NULL, read_format,
     .repeats = false},
    {"--out", "FILE", GROUP_OUTPUT, "write there, not to standard output", read_text, INTO(out)},
    {"--color", "WHEN", GROUP_GENERAL, "auto (default), always or never", read_colour, .repeats = true},
    {"--help", NULL, GROUP_GENERAL, "show this help", read_flag, INTO(help)},
    {"--version", NULL, GROUP_GENERAL, "show the version", read_flag, INTO(version)},
};

_Static_assert(COUNT_OF(options) <= MOST_OPTIONS, "the parser keeps a value for each row");

const option *option_at(size_t index)
{
    return index < COUNT_OF(options) ? &options[index] : NULL;
}
