/* Rules that match nothing. One rules file may serve several projects, so that is known only at the end. */
#ifndef WS_LDTK_SELECTORS_H
#define WS_LDTK_SELECTORS_H

#include "partition/import/ldtk/project.h"
#include "partition/import/source.h"
#include "partition/rules/ldtk_settings.h"

/* Notes which layers, entities and fields of the settings the project defines, for ws__ldtk_finish. */
ws_status ws__ldtk_note_selectors(ws_source *source, const ws_ldtk_project *project,
                                  const ws_ldtk_settings *settings);

#endif
