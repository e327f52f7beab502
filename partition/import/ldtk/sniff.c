/* Telling LDtk projects from other JSON, and from their own levels and backups. */
#include "partition/import/source.h"
#include "partition/text/names.h"

#include <string.h>
#include <sys/stat.h>

/* Levels count too, so that naming one gets an answer that helps. */
bool ws__starts_ldtk(const char *text)
{
    return *text == '{' && (strstr(text, "\"LDtk Project JSON\"") || strstr(text, "\"layerInstances\"") ||
                            (strstr(text, "\"jsonVersion\"") && strstr(text, "\"defs\"")));
}

/* Those of NAME.ldtk lie below NAME/backups/, unless their own name says what they are. */
static ws_status is_backup(ws_source *source, bool *found)
{
    const char *path = source->header.path;
    *found = ws__name_matches("*.backup", source->name) || ws__name_matches("*.crash", source->name);
    for (const char *folder = path; !*found && (folder = strstr(folder, "/backups/")); folder++) {
        struct stat facts;
        const char *project = ws__arena_format(&source->arena, "%.*s.ldtk", (int)(folder - path), path);
        if (!project)
            return WS_OUT_OF_MEMORY(source->error);
        *found = stat(project, &facts) == 0;
    }
    return WS_OK;
}

ws_status ws__screen_ldtk(ws_source *source, const char **reason)
{
    bool backup = false;
    WS_TRY(is_backup(source, &backup));
    if (backup)
        *reason = "it is a backup of an LDtk project";
    return WS_OK;
}
