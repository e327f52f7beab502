/* Reading the "doom" section. Each of its keys replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

ws_status ws__draft_doom(ws_draft *draft, const cJSON *section)
{
    static const char *const known[] = {"maps", "skill", "runSpeed", "wadNames", NULL};
    ws_json *json = draft->json;
    ws_doom_settings *settings = &draft->rules.doom;
    WS_TRY(ws__json_object(json, section, known));
    draft->rules.fits_agent |= ws__json_member(section, "fitsAgent") != NULL;
    WS_TRY(ws__draft_globs(draft, ws__json_member(section, "maps"), &settings->maps));
    WS_TRY(ws__json_int32(json, ws__json_member(section, "skill"), 1, 5, &settings->skill));
    WS_TRY(ws__json_int32(json, ws__json_member(section, "runSpeed"), 0, 30, &settings->run_speed));
    WS_TRY(ws__json_bool(json, ws__json_member(section, "wadNames"), &settings->wad_names));
    return ws__draft_keep_settings(draft, section);
}
