#include "partition/import/named_files.h"

#include "partition/base/bytes.h"
#include "partition/base/file_names.h"
#include "partition/text/json.h"

#include <string.h>
#include <sys/stat.h>

uint64_t ws__file_identity(const char *path)
{
    struct stat facts;
    return path && stat(path, &facts) == 0 ? ws__hash_number(facts.st_dev, facts.st_ino) | 1 : 0;
}

const char *ws__path_beside_rules(ws_source *source, const char *path)
{
    const ws_reading *reading = source->reading;
    const char *rules = reading->rules_path ? reading->rules_path : reading->kept_rules_path;
    return ws__path_beside(rules ? rules : "", path, &source->arena);
}

static uint64_t named_in(ws_source *source, const cJSON *layer, const char *section, const char *key)
{
    const char *named = cJSON_GetStringValue(ws__json_member(ws__json_member(layer, section), key));
    return named ? ws__file_identity(ws__path_beside_rules(source, named)) : 0;
}

ws_status ws__rules_name_file(ws_source *source, const char *section, const char *key, const char *path,
                              bool *found)
{
    const char *rules = source->reading->rules_json;
    uint64_t file = rules && strstr(rules, section) && strstr(rules, key) ? ws__file_identity(path) : 0;
    *found = false;
    if (!file)
        return WS_OK;
    ws_json json = {.file = "the stored rules", .error = source->error};
    ws_status status = ws__json_parse_stored(&json, rules);
    const cJSON *maps = ws__json_member(json.root, "maps");
    *found = named_in(source, json.root, section, key) == file;
    for (const cJSON *layer = maps ? maps->child : NULL; layer; layer = layer->next)
        *found |= named_in(source, layer, section, key) == file;
    cJSON_Delete(json.root);
    return status;
}
