/* The LDtk rules that match nothing. */
#ifndef WS_LDTK_SELECTORS_H
#define WS_LDTK_SELECTORS_H

#include "partition/import/ldtk/project.h"
#include "partition/import/source.h"
#include "partition/rules/ldtk_settings.h"

/* Notes which layers, entities and fields of the settings the project defines, for ws__selectors_finish. */
ws_status ws__ldtk_note_selectors(ws_source *source, const ws_ldtk_project *project,
                                  const ws_ldtk_settings *settings);

#endif
