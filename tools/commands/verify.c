#include "tools/base/failure.h"
#include "tools/cli/outputs.h"

#include <stdlib.h>
#include <string.h>

typedef struct damage_list {
    verify_outcome *outcome;
    kept_damage **end;
    uint64_t limit;
    uint64_t lasting; /* that no scan mends */
    bool out_of_memory;
} damage_list;

static const char *pack(char **space, const char *text)
{
    if (!text)
        return NULL;
    char *copy = *space;
    *space = stpcpy(copy, text) + 1;
    return copy;
}

static bool keep_damage(void *context, const ws_damage *damage)
{
    damage_list *list = context;
    list->outcome->damaged++;
    list->lasting += !damage->recomputable;
    if (list->limit > 0 && list->outcome->kept == list->limit)
        return true;
    size_t texts =
        strlen(damage->part) + strlen(damage->message) + (damage->map ? strlen(damage->map) : 0) + 3;
    kept_damage *kept = calloc(1, sizeof *kept + texts);
    list->out_of_memory = !kept;
    if (!kept)
        return false;
    char *space = kept->texts;
    kept->damage = *damage;
    kept->damage.part = pack(&space, damage->part);
    kept->damage.map = pack(&space, damage->map);
    kept->damage.message = pack(&space, damage->message);
    *list->end = kept;
    list->end = &kept->next;
    list->outcome->kept++;
    return true;
}

static ws_status check_world(session *current, damage_list *list)
{
    /* For writing, so that the library can note the damage for the next scan or import to mend. */
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_WRITE);
    if (status == WS_OK &&
        outputs_spare_sources(current) == WS_BAD_INPUT) /* damage is for the check to name */
        return WS_BAD_INPUT;
    session_close_snapshot(current);
    if (status == WS_OK)
        status = ws_verify(current->world, keep_damage, list, &list->outcome->totals, &current->error);
    /* A file that does not even open. */
    if (status == WS_DAMAGED && list->outcome->damaged == 0)
        keep_damage(list, &(ws_damage){.part = "file", .message = current->error.message});
    if (list->out_of_memory)
        return fail_for_memory(&current->error);
    return status == WS_DAMAGED ? WS_OK : status;
}

static ws_status run_verify(session *current)
{
    verify_outcome *outcome = &current->report.verified;
    outcome->totals = WS_VERIFICATION_INIT;
    damage_list list = {.outcome = outcome, .end = &outcome->first, .limit = current->report.query.limit};
    ws_status status = check_world(current, &list);
    if (status == WS_OK)
        status = outputs_write_unchecked(current);
    for (kept_damage *next; outcome->first; outcome->first = next) {
        next = outcome->first->next;
        free(outcome->first);
    }
    if (status != WS_OK || outcome->damaged == 0)
        return status;
    return fail(&current->error, WS_DAMAGED, "%s is damaged; %s", current->args.operands[0],
                list.lasting > 0 ? "the report gives the remedy for each part" : "a scan mends all of it");
}

const command verify_command = {
    .name = "verify",
    .summary = "Check a world file for damage",
    .usage = "WORLD",
    .description =
        "Checks the file, every stored blob and the tree of results, and names what is damaged, with "
        "the remedy. A scan mends damaged results; damaged cells must be imported again. Exits 3 if "
        "anything is damaged.",
    .examples = {"verify world.wsdb", "verify world.wsdb --limit 0 --format json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_VERIFYING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_VERIFY,
    .run = run_verify,
};
