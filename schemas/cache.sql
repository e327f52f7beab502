-- Summaries and results. These tables are a cache: a version of worldscan that keeps them differently drops
-- and rebuilds them. Only the views at the end are promised; read those.

CREATE TABLE cache_state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    inputs_hash INTEGER NOT NULL,    -- of the rules, maps, markers and links
    scanned INTEGER NOT NULL,
    stale INTEGER NOT NULL,
    starts_from_largest INTEGER NOT NULL,
    damaged INTEGER NOT NULL         -- damage has been found: the next scan checks the content and starts afresh
) STRICT;
INSERT INTO cache_state VALUES (1, 0, 0, 1, 0, 0);

-- Checksums over the plain rows, which have none of their own; store/seals.h lists the parts.
CREATE TABLE cache_seal (
    part INTEGER PRIMARY KEY,
    hash INTEGER NOT NULL
) STRICT;

-- The settings, modules and probes that a map's current summaries were made with.
CREATE TABLE cache_basis (
    map INTEGER PRIMARY KEY,
    settings BLOB NOT NULL,
    probes BLOB NOT NULL,
    changes BLOB                     -- with a view budget: boxes round the tiles changed since the last scan
) STRICT;

-- Sums over the cells of each square of 8 by 8, by which shards share a world out and tell it from others.
CREATE TABLE cache_block (
    map INTEGER NOT NULL,
    key INTEGER NOT NULL,
    cells INTEGER NOT NULL, bytes INTEGER NOT NULL, hash INTEGER NOT NULL,
    PRIMARY KEY (map, key)
) STRICT, WITHOUT ROWID;

-- The markers and links in force, in the form that a scan reads.
CREATE TABLE cache_places (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    marker_count INTEGER NOT NULL,
    link_count INTEGER NOT NULL,
    data BLOB NOT NULL
) STRICT;

-- A summary never changes, so published results can point at it while a scan writes its successor.
CREATE TABLE cache_summary (
    id INTEGER PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;

-- The working tree. A node that is missing here, or stale, has only such nodes above it.
CREATE TABLE cache_node (
    map INTEGER NOT NULL,
    key INTEGER NOT NULL,
    stale INTEGER NOT NULL,          -- the facets to redo
    summary INTEGER NOT NULL,
    PRIMARY KEY (map, key)
) STRICT, WITHOUT ROWID;

-- Summaries that have left the working tree, and go when the next results are published.
CREATE TABLE cache_retired (
    summary INTEGER PRIMARY KEY,
    map INTEGER NOT NULL,
    key INTEGER NOT NULL
) STRICT;

-- The published tree. The plain figures are filled for cells only.
CREATE TABLE cache_result (
    map INTEGER NOT NULL,
    key INTEGER NOT NULL,
    summary INTEGER NOT NULL,
    cell_x INTEGER, cell_y INTEGER,
    walkable INTEGER, unreachable INTEGER, trapped INTEGER, occluded INTEGER,
    max_occlusion INTEGER, reuse_permille INTEGER,
    over_budget INTEGER, planes INTEGER, cost INTEGER, memory INTEGER,
    data BLOB NOT NULL,
    PRIMARY KEY (map, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE cache_map_result (
    map INTEGER PRIMARY KEY,
    root INTEGER NOT NULL,
    reuse_window INTEGER NOT NULL,
    warning_kinds INTEGER NOT NULL, off_kinds INTEGER NOT NULL,  -- a bit for each kind
    placements INTEGER NOT NULL, distinct_modules INTEGER NOT NULL, reuse_permille INTEGER NOT NULL,
    max_occlusion INTEGER NOT NULL, occluded INTEGER NOT NULL,
    walkable INTEGER NOT NULL, unreachable INTEGER NOT NULL, trapped INTEGER NOT NULL,
    regions INTEGER NOT NULL, pockets INTEGER NOT NULL,
    exit_reached INTEGER,
    seeks_cavities INTEGER NOT NULL, cavities INTEGER NOT NULL, cavity_volume INTEGER NOT NULL,
    measures INTEGER NOT NULL,       -- a bit for each that has a budget
    view_samples INTEGER NOT NULL, planes INTEGER NOT NULL, cost INTEGER NOT NULL, memory INTEGER NOT NULL
) STRICT;

-- The findings that belong to no node: markers, links, and those about a whole map.
-- The kind -1 is a marker's finding that the rules turn off.
CREATE TABLE cache_finding (
    rank INTEGER PRIMARY KEY,        -- worst first
    kind INTEGER NOT NULL, urgency INTEGER NOT NULL, tiles INTEGER NOT NULL, measure INTEGER NOT NULL,
    map TEXT NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
    x0 INTEGER NOT NULL, y0 INTEGER NOT NULL, x1 INTEGER NOT NULL, y1 INTEGER NOT NULL,
    name TEXT, reason TEXT, file TEXT, line INTEGER NOT NULL,
    message TEXT NOT NULL
) STRICT;

CREATE TABLE cache_finding_count (
    map INTEGER NOT NULL,            -- 0: a map that the world lacks
    kind INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (map, kind)
) STRICT, WITHOUT ROWID;

CREATE VIEW cell_results AS
SELECT m.name AS map, r.cell_x, r.cell_y,
       r.cell_x * w.cell_side AS x0, r.cell_y * w.cell_side AS y0,
       (r.cell_x + 1) * w.cell_side - 1 AS x1, (r.cell_y + 1) * w.cell_side - 1 AS y1,
       r.walkable AS walkable_tiles, r.unreachable AS unreachable_tiles, r.trapped AS trapped_tiles,
       r.occluded AS occluded_tiles, r.max_occlusion, r.reuse_permille, s.stale,
       iif(t.measures, r.over_budget, NULL) AS over_budget_tiles,
       iif(t.measures & 1, r.planes, NULL) AS greatest_planes, iif(t.measures & 2, r.cost, NULL) AS greatest_cost,
       iif(t.measures & 4, r.memory, NULL) AS greatest_memory
FROM world w, cache_state s, map m JOIN cache_result r ON r.map = m.id LEFT JOIN cache_map_result t ON t.map = m.id
WHERE r.cell_x IS NOT NULL;

CREATE VIEW problem_cells AS
SELECT * FROM cell_results WHERE unreachable_tiles + trapped_tiles + occluded_tiles > 0 OR over_budget_tiles > 0;

CREATE VIEW map_results AS
SELECT m.name AS map, r.placements, r.distinct_modules, r.reuse_permille, r.max_occlusion,
       r.occluded AS occluded_tiles, r.walkable AS walkable_tiles,
       r.walkable - r.unreachable AS reachable_tiles, r.unreachable AS unreachable_tiles,
       r.trapped AS trapped_tiles, r.regions, r.pockets, r.exit_reached, s.stale,
       iif(r.seeks_cavities, r.cavities, NULL) AS cavities, iif(r.seeks_cavities, r.cavity_volume, NULL) AS cavity_volume,
       iif(r.measures & 1, r.planes, NULL) AS greatest_planes, iif(r.measures & 2, r.cost, NULL) AS greatest_cost,
       iif(r.measures & 4, r.memory, NULL) AS greatest_memory
FROM cache_state s, map m JOIN cache_map_result r ON r.map = m.id;

CREATE VIEW marker_and_link_findings AS
SELECT CASE WHEN f.reason IS NULL THEN 'marker' ELSE 'link' END AS kind, f.map, f.x, f.y, f.z, f.name,
       f.reason, f.file, f.line, f.message, s.stale
FROM cache_state s, cache_finding f
WHERE f.name IS NOT NULL AND f.kind >= 0;

CREATE VIEW scan_history AS
SELECT s.number, s.time, s.label, s.maps, s.cells, s.walkable AS walkable_tiles,
       s.unreachable AS unreachable_tiles, s.trapped AS trapped_tiles, s.occluded AS occluded_tiles,
       (SELECT coalesce(sum(f.count), 0) FROM scan_finding f WHERE f.scan = s.number) AS findings
FROM scan s;

CREATE VIEW finding_history AS
SELECT s.number, s.time, s.label, f.kind, f.count AS findings
FROM scan s JOIN scan_finding f ON f.scan = s.number;
