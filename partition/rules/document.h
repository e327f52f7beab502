/* A rules file that has been parsed. The kit reader shares this, since a kit file is one. */
#ifndef WS_RULES_DOCUMENT_H
#define WS_RULES_DOCUMENT_H

#include "partition/rules/rules.h"
#include "partition/text/json.h"

/* Checks the rules of a document, and reads its markers and links into `arena`. Scenes are passed over. */
ws_status ws__document_check(ws_json *json, ws_arena *arena, ws_places *places);

/* The text of a checked document's rules, without its content; NULL if memory runs out. Unless it is NULL,
   `camera_rule` is added where the document names none. */
const char *ws__document_rules(const ws_json *json, const char *camera_rule, ws_arena *arena);

#endif
