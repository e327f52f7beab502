/* Guessing a project's rules: each format's guesser adds its part, and a trial import checks the whole. */
#include "partition/base/sized.h"
#include "partition/guess/tables.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

static void explain_outcome(ws_guess *guess, const ws_trial *trial)
{
    ws__explain(guess, "With these rules: %s, %" PRIu64 " of %s walkable%s, %s and %s.",
                ws__how_many(guess, trial->maps.count, "map"), trial->walkable,
                ws__how_many(guess, trial->tiles, "tile"),
                trial->has_ceilings ? " where there is headroom" : "",
                ws__how_many(guess, trial->links, "link"), ws__how_many(guess, trial->entrances, "entrance"));
    for (size_t i = 1; i < trial->maps.count; i++) {
        if (!strcmp(trial->maps.items[i - 1], trial->maps.items[i])) {
            ws__explain(guess,
                        "To decide: two maps have the id %s, which an import refuses. Rename one, or name "
                        "fewer sources.",
                        WS_QUOTE(trial->maps.items[i]));
            break;
        }
    }
    if (!trial->entrances && trial->maps.count)
        ws__explain(guess,
                    "To decide: no entrance was found, so each map is audited from its largest region. Add "
                    "the tile where players "
                    "start to the list \"markers\" at the top level: {\"kind\": \"entrance\", \"map\": %s, "
                    "\"at\": [X, Y]}, with your own map.",
                    WS_QUOTE(trial->maps.items[0]));
}

static ws_status make_rules(ws_guess *guess)
{
    ws_found_tables tables = {0};
    ws_trial trial = {0};
    WS_TRY(ws__guess_files(guess));
    WS_TRY(ws__guess_tiled(guess));
    WS_TRY(ws__guess_ldtk(guess));
    ws__find_heightmaps(guess);
    WS_TRY(ws__guess_legend(guess));
    ws__guess_heightmaps(guess);
    WS_TRY(ws__find_tables(guess, &tables, &trial));
    WS_TRY(ws__trial_run(guess, &trial));
    ws__adopt_tables(guess, &tables, &trial);
    explain_outcome(guess, &trial);
    return WS_OK;
}

ws_status ws_guess_rules(const ws_guess_options *options, ws_output output, void *context, ws_error *error)
{
    ws_guess_options own = WS_GUESS_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_guess_options, &own, options, error));
    if (!own.sources || !own.source_count || !output)
        return WS_FAIL(error, WS_BAD_INPUT, "guessing rules needs a source and an output");
    ws_guess guess = {own.sources,
                      own.source_count,
                      own.rules_path,
                      own.explain,
                      own.context,
                      error,
                      .rules = cJSON_CreateObject()};
    ws_status status = guess.rules ? make_rules(&guess) : WS_OK;
    if (!guess.rules || guess.arena.failed)
        status = WS_OUT_OF_MEMORY(error);
    if (status == WS_OK && !ws__rules_print(guess.rules, output, context))
        status = WS_FAIL(error, WS_IO_FAILED, "cannot write the rules");
    cJSON_Delete(guess.rules);
    ws__arena_free(&guess.arena);
    return status;
}
