/* A legend for images and CSV grids, from the values that they hold. */
#include "partition/guess/trial.h"
#include "partition/text/csv.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_COLOURS_OF_A_FOUND_MAP = 32, /* in a folder, an image with more is taken for art */
    MIDDLE_GREY = 128
};

typedef struct census {
    ws_guess *guess;
    ws_tally values;
    bool has_grid, has_image;
} census;

typedef struct grid_row {
    ws_tally values;
    uint64_t width, words;
    bool has_gap;
} grid_row;

static ws_status read_row(ws_guess *guess, ws_csv *csv, grid_row *row)
{
    row->width = row->words = 0;
    row->has_gap = false;
    for (size_t i = 0; i < row->values.count; i++)
        row->values.items[i].count = 0;
    do {
        int64_t number;
        char spelling[24];
        WS_TRY(ws__csv_next(csv, guess->error));
        if (!csv->length)
            continue;
        bool is_number = ws__parse_integer(csv->text, &number);
        if (is_number)
            snprintf(spelling, sizeof spelling, "%" PRId64, number);
        row->words += !is_number;
        row->has_gap |= csv->column > row->width + 1;
        row->width = csv->column;
        ws__tally_add(guess, &row->values, is_number ? spelling : csv->text, 1);
    } while (!csv->ends_row);
    return WS_OK;
}

static bool names_columns(const grid_row *row)
{
    for (size_t i = 0; i < row->values.count; i++)
        if (row->values.items[i].count > 1)
            return false;
    return row->width > 1 && row->words * 2 > row->width;
}

/* The widest rows are the grid, and any above them are titles. `values` ends empty for a table with a header.
 */
static ws_status count_fields(ws_guess *guess, ws_csv *csv, ws_tally *values)
{
    grid_row row = {.values.minds_case = true};
    uint64_t width = 0;
    bool is_table = false;
    for (uint64_t rows = 0; ws__csv_has_row(csv) && !(is_table && rows > WS_MAX_TITLE_ROWS); rows++) {
        WS_TRY(read_row(guess, csv, &row));
        if (row.width > width && rows <= WS_MAX_TITLE_ROWS) {
            width = row.width;
            is_table = names_columns(&row);
            values->count = 0;
        }
        for (size_t i = 0; i < row.values.count && !is_table; i++)
            if (row.values.items[i].count)
                ws__tally_add(guess, values, row.values.items[i].name, row.values.items[i].count);
        if (row.has_gap && !is_table)
            ws__tally_add(guess, values, "", 1);
    }
    return WS_OK;
}

static ws_status count_grid(ws_guess *guess, const char *path, ws_tally *values)
{
    ws_csv csv;
    ws_status status = ws__csv_open(&csv, path, guess->error);
    return ws__input_close(&csv.input, status == WS_OK ? count_fields(guess, &csv, values) : status,
                           guess->error);
}

static ws_status count_file(census *all, const ws_project_file *file)
{
    ws_guess *guess = all->guess;
    ws_tally values = {.minds_case = true};
    bool is_grid = !strcmp(file->format, "csv"), may_be_art = !file->named && !strcmp(file->format, "png");
    ws_status status = is_grid ? count_grid(guess, file->path, &values)
                               : ws__image_census(guess, file->path, &values, guess->error);
    if (may_be_art && values.count > MOST_COLOURS_OF_A_FOUND_MAP) {
        ws__explain(guess,
                    "Legend: %s is taken for art, since it has more than %d colours. Name it if it is a map.",
                    file->path, MOST_COLOURS_OF_A_FOUND_MAP);
        return WS_OK;
    }
    WS_TRY(status);
    if (!is_grid && ws__adopt_shallow_heightmap(guess, file, &values))
        return WS_OK;
    all->has_grid |= is_grid && values.count;
    all->has_image |= !is_grid;
    for (size_t i = 0; i < values.count; i++)
        ws__tally_add(guess, &all->values, values.items[i].name, values.items[i].count);
    return WS_OK;
}

static bool is_absent(const char *value)
{
    return !*value || !strcmp(value, "-1");
}

/* Small numbers are ids, and 255 with others is a grey. */
static bool holds_greys(const census *all)
{
    int64_t number;
    for (size_t i = 0; i < all->values.count && !all->has_grid; i++)
        if (ws__parse_integer(all->values.items[i].name, &number) && number >= MIDDLE_GREY)
            return true;
    return false;
}

/* Dark is wall, blue is water and red is danger. */
static bool looks_open(uint32_t colour)
{
    uint32_t red = colour >> 16, green = colour >> 8 & 0xFF, blue = colour & 0xFF;
    if (blue > green + 32 && blue > red + 32)
        return false;
    return green > red + 32 || (red * 3 + green * 6 + blue) / 10 >= MIDDLE_GREY;
}

static bool seems_walkable(const char *value, bool greys)
{
    uint32_t colour;
    int64_t number;
    if (ws__parse_colour(value, &colour))
        return looks_open(colour);
    if (ws__parse_integer(value, &number))
        return greys ? number >= MIDDLE_GREY : number == 0;
    return !ws__sounds_like(value, WS_WORDS("#", "@", "x", "~", "^", "*wall*", "*water*", "*rock*", "*tree*",
                                            "*lava*", "*solid*", "*block*"));
}

static void add_entry(ws_guess *guess, const char *value, bool walkable)
{
    uint32_t colour;
    bool is_colour = ws__parse_colour(value, &colour);
    const char *id = ws__is_digit(*value) ? WS_GUESS_TEXT(guess, "tile%s", value) : value;
    cJSON *module = ws__rule_item(guess, guess->rules, "modules");
    ws__rule_text(guess, module, "id", id);
    ws__rule_add(guess, module, "walkable", cJSON_CreateBool(walkable));
    if (is_colour)
        ws__rule_text(guess, module, "color", value);
    ws__rule_text(guess, ws__rule_section(guess, guess->rules, "legend"), value, id);
}

static void write_legend(census *all)
{
    ws_guess *guess = all->guess;
    ws_tally open = {.minds_case = true}, blocked = open;
    bool greys = holds_greys(all), any_open = false;
    for (size_t i = 0; i < all->values.count; i++)
        any_open |= !is_absent(all->values.items[i].name) && seems_walkable(all->values.items[i].name, greys);
    for (size_t i = 0; i < all->values.count; i++) {
        const char *value = all->values.items[i].name;
        if (is_absent(value)) {
            ws__rule_add(guess, ws__rule_section(guess, guess->rules, "legend"), value, cJSON_CreateNull());
            continue;
        }
        bool walkable = any_open ? seems_walkable(value, greys) : !open.count;
        add_entry(guess, value, walkable);
        ws__tally_add(guess, walkable ? &open : &blocked, value, 1);
    }
    ws__explain(guess, "Legend: %s found. Walkable: %s. Blocking: %s.",
                ws__how_many(guess, all->values.count, "value"), ws__tally_names(guess, &open),
                ws__tally_names(guess, &blocked));
    ws__explain(
        guess,
        "To decide: the files do not say what their values mean, so check each module's \"walkable\". %s",
        any_open
            ? "Light and green colours, an id of 0 and words that name no obstacle were taken for ground."
            : "The commonest value was taken for ground.");
}

static bool is_mask(const census *all)
{
    for (size_t i = 0; i < all->values.count; i++)
        if (!ws__sounds_like(all->values.items[i].name, WS_WORDS("0", "255", "65535", "#000000", "#ffffff")))
            return false;
    return !all->has_grid;
}

/* Beside an editor's maps, the import takes images and tables only if they are named. */
static bool has_editor_files(const ws_guess *guess)
{
    for (size_t i = 0; i < guess->files.count; i++)
        if (!guess->files.items[i].named &&
            ws__sounds_like(guess->files.items[i].format, WS_WORDS("tiled", "ldtk", "mesh")))
            return true;
    return false;
}

ws_status ws__guess_legend(ws_guess *guess)
{
    census all = {guess, .values.minds_case = true};
    bool has_editor = has_editor_files(guess);
    for (size_t i = 0; i < guess->files.count; i++) {
        const ws_project_file *file = &guess->files.items[i];
        bool is_read = file->named || (!file->beside && !has_editor);
        if (!strcmp(file->format, "pgm") ||
            (is_read && ws__sounds_like(file->format, WS_WORDS("png", "csv"))))
            WS_TRY(count_file(&all, file));
    }
    ws__tally_sort(&all.values);
    if (all.has_image && is_mask(&all))
        ws__explain(guess, "Legend: none is needed, since the images are black and white. White is floor and "
                           "black is wall.");
    else if (all.values.count)
        write_legend(&all);
    return WS_OK;
}
