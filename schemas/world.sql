-- What a world file keeps for good. docs/world-file.md explains the blobs and the keys.
-- PRAGMA user_version is the format version. Paths are relative to the world's home folder.

CREATE TABLE world (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    cell_side INTEGER NOT NULL,
    rules TEXT,                      -- JSON, without its markers and links
    revision INTEGER NOT NULL,       -- goes up with each change of cells, rules, markers or links
    cache_version INTEGER NOT NULL,  -- of the tables in cache.sql
    home TEXT                        -- relative to the file's folder; NULL is that folder. Only `copy` sets it.
) STRICT;

-- The files that a source draws on beside its own. With a NULL source: the rules file, then those that it names.
CREATE TABLE input_file (
    id INTEGER PRIMARY KEY,
    source INTEGER,
    path TEXT NOT NULL
) STRICT;

-- The names of modules and keys. Cells hold these numbers.
CREATE TABLE name (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    format TEXT NOT NULL,
    defaults TEXT                    -- JSON: the rules that its reader brought
) STRICT;

CREATE TABLE map (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    source INTEGER NOT NULL,
    position INTEGER NOT NULL,       -- among the maps of its source
    label TEXT,
    transform BLOB NOT NULL,         -- to the source's units: origin and x, y, z axes, as 12 doubles
    reader_settings TEXT NOT NULL,   -- JSON: the part of the rules that it was read with
    x0 INTEGER NOT NULL, y0 INTEGER NOT NULL, x1 INTEGER NOT NULL, y1 INTEGER NOT NULL,
    cell_count INTEGER NOT NULL,
    has_floors INTEGER NOT NULL,
    tallest_override INTEGER NOT NULL,
    largest_cell_bytes INTEGER NOT NULL, -- in memory: decoded, and its blob
    floor_plan BLOB                  -- a Doom map's sectors, walls and BSP tree
) STRICT;

-- The modules that a map's cells name, or did before an edit, and that its rules must therefore define.
CREATE TABLE map_module (
    map INTEGER NOT NULL,
    module INTEGER NOT NULL,
    PRIMARY KEY (map, module)
) STRICT, WITHOUT ROWID;

CREATE TABLE cell (
    id INTEGER PRIMARY KEY,
    map INTEGER NOT NULL,
    key INTEGER NOT NULL,
    hash INTEGER NOT NULL,           -- of its content before compression
    recipe INTEGER,                  -- a hash of that and of the triangles that gave it, so an import can keep it
    data BLOB NOT NULL,
    UNIQUE (map, key)
) STRICT;

-- Markers and links name their maps, which may be missing. A NULL map is the only one; a NULL z, the
-- highest surface; a NULL source, the rules file. `given` holds a place that was written in the units of its
-- map's source, as 2 or 3 doubles; each change to the world works out x, y and z from it.
CREATE TABLE marker (
    id INTEGER PRIMARY KEY,
    source INTEGER,
    replaceable INTEGER NOT NULL,    -- by a marker of the same name in the rules file
    name TEXT NOT NULL,
    file TEXT,
    line INTEGER NOT NULL,
    map TEXT, x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER,
    width INTEGER NOT NULL, height INTEGER NOT NULL,
    kind TEXT NOT NULL,
    reach INTEGER NOT NULL,
    grants TEXT,
    given BLOB
) STRICT;

CREATE TABLE link (
    id INTEGER PRIMARY KEY,
    source INTEGER,
    replaceable INTEGER NOT NULL,
    name TEXT NOT NULL,
    file TEXT,
    line INTEGER NOT NULL,
    map TEXT, x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER,
    width INTEGER NOT NULL, height INTEGER NOT NULL,
    to_map TEXT, to_x INTEGER NOT NULL, to_y INTEGER NOT NULL, to_z INTEGER,
    two_way INTEGER NOT NULL,
    requires TEXT,
    given BLOB, to_given BLOB
) STRICT;

-- The journal of edits, oldest first; those undone are at its end. It names maps and modules by text and
-- places by tiles, so it outlives any import. The cell table holds the cells as they are after the edits.
CREATE TABLE edit (
    number INTEGER PRIMARY KEY,
    map TEXT NOT NULL,
    module TEXT,                     -- NULL to carve
    operation TEXT NOT NULL,         -- 'paint', 'add' or 'carve'
    shape TEXT NOT NULL,             -- 'box', 'sphere', 'fill' or 'point'
    x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER,  -- a box's first corner, or the centre or start
    x1 INTEGER, y1 INTEGER, z1 INTEGER,                 -- a box's last corner; a NULL z: none was given
    radius INTEGER,
    filled TEXT,                     -- the module that a fill replaces
    most_tiles INTEGER NOT NULL,
    undone INTEGER NOT NULL,
    skipped INTEGER NOT NULL,        -- it did not apply when it was last tried
    tiles_changed INTEGER NOT NULL,
    cells_changed INTEGER NOT NULL
) STRICT;

-- For each edit in force that changed something, its map as it was before.
CREATE TABLE former_map (
    edit INTEGER PRIMARY KEY,
    map INTEGER NOT NULL,
    module INTEGER NOT NULL,         -- the edit's; 0 if it carved
    had_module INTEGER NOT NULL,     -- in map_module
    x0 INTEGER NOT NULL, y0 INTEGER NOT NULL, x1 INTEGER NOT NULL, y1 INTEGER NOT NULL,
    cell_count INTEGER NOT NULL,
    has_floors INTEGER NOT NULL,
    tallest_override INTEGER NOT NULL,
    largest_cell_bytes INTEGER NOT NULL
) STRICT;

-- And the tiles that it changed, as they were.
CREATE TABLE former_cell (
    id INTEGER PRIMARY KEY,
    edit INTEGER NOT NULL,
    key INTEGER NOT NULL,
    data BLOB,                       -- a cell blob; NULL if the edit made the cell
    whole_columns INTEGER NOT NULL,  -- it has all the spans of those tiles, not just their modules
    UNIQUE (edit, key)
) STRICT;

-- The history: each scan that finished, oldest first, with the totals of all maps.
CREATE TABLE scan (
    number INTEGER PRIMARY KEY,
    time TEXT NOT NULL,              -- in UTC, as 2030-01-31T23:59:59Z
    label TEXT,
    maps INTEGER NOT NULL, cells INTEGER NOT NULL,
    walkable INTEGER NOT NULL, unreachable INTEGER NOT NULL, trapped INTEGER NOT NULL, occluded INTEGER NOT NULL
) STRICT;

CREATE TABLE scan_finding (
    scan INTEGER NOT NULL,
    kind TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (scan, kind)
) STRICT, WITHOUT ROWID;
