/* Which of a project's images are heightmaps, and what the user has to add for them. */
#include "partition/base/file_names.h"
#include "partition/guess/trial.h"
#include "partition/import/formats.h"
#include "partition/import/image.h"
#include "partition/text/words.h"

#include <string.h>

enum {
    MOST_GREYS_OF_A_TILE_MAP = 64
};

static const char *stem_of(ws_guess *guess, const char *path)
{
    size_t length;
    const char *name = ws__file_name(path, &length);
    return WS_GUESS_TEXT(guess, "%.*s", (int)length, name);
}

/* An image that cannot be read is left for the trial import to judge. */
static bool is_deep_heightmap(ws_guess *guess, const ws_project_file *file)
{
    ws_source source = {
        .reading = &(ws_reading){0}, .header.path = file->path, .name = stem_of(guess, file->path)};
    bool found = false;
    ws_status status =
        ws__is_heightmap_image(&source, strcmp(file->format, "png") ? ws__open_pgm : ws__open_png, &found);
    ws__arena_free(&source.arena);
    return status == WS_OK && found;
}

bool ws__adopt_shallow_heightmap(ws_guess *guess, const ws_project_file *file, const ws_tally *values)
{
    int64_t number;
    for (size_t i = 0; i < values->count; i++)
        if (!ws__parse_integer(values->items[i].name, &number))
            return false;
    if (values->count <= MOST_GREYS_OF_A_TILE_MAP)
        return false;
    cJSON *own =
        ws__rule_section(guess, ws__rule_section(guess, guess->rules, "maps"), stem_of(guess, file->path));
    ws__rule_add(guess, ws__rule_section(guess, own, "heightmap"), "bits", cJSON_CreateNumber(8));
    ws__explain(guess, "Heightmaps: %s is taken for one, since it has %zu greys.", file->path, values->count);
    guess->has_heightmaps = true;
    return true;
}

void ws__find_heightmaps(ws_guess *guess)
{
    for (size_t i = 0; i < guess->files.count; i++) {
        ws_project_file *file = &guess->files.items[i];
        if (ws__sounds_like(file->format, WS_WORDS("png", "pgm")) && is_deep_heightmap(guess, file))
            file->format = "heightmap";
        guess->has_heightmaps |= !strcmp(file->format, "heightmap");
    }
}

void ws__guess_heightmaps(ws_guess *guess)
{
    if (!guess->has_heightmaps)
        return;
    ws__rule_section(guess, guess->rules, "heightmap");
    ws__explain(
        guess,
        "To decide: a heightmap does not say its scale, so the steps that players climb are guessed. In "
        "\"heightmap\", give \"tileSize\" and \"heightScale\" in metres and \"maxSlope\" in degrees, and "
        "\"engine\": \"unreal\", \"unity\", \"godot\" or \"blender\" for places in its units and axes.");
}
