#include "tools/report/finding_groups.h"

#include "tools/base/failure.h"
#include "tools/report/prose.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROUPS = 1 << 16
};

typedef struct group_key {
    char text[2048];
} group_key;

/* Two links or markers have the same fault if their messages differ only in the quoted name. */
static int write_fault(group_key *key, const ws_finding *finding)
{
    snprintf(key->text, sizeof key->text, "\"%s\"", finding->name);
    const char *name = strstr(finding->message, key->text);
    if (!name)
        return -1;
    const char *rest = name + strlen(key->text);
    return snprintf(key->text, sizeof key->text, "%.*s\n%s\n%s", (int)(name - finding->message),
                    finding->message, rest, finding->kind == WS_KIND_MARKER ? finding->map : "");
}

/* False for a finding that joins no group. */
static bool make_key(group_key *key, const ws_finding *finding)
{
    int length = -1;
    if (finding->standing != WS_STANDING_NEW) /* each has more to say of itself */
        return false;
    if (finding->kind == WS_KIND_TRAP && finding->advice && finding->advice->whole_message) {
        ws_point whole = finding->advice->whole_at;
        length = snprintf(key->text, sizeof key->text, "%s,%ld %s", prose_tile(whole.x, whole.y).text,
                          (long)whole.z, finding->map);
    } else if (finding->name) {
        length = write_fault(key, finding);
    }
    return length >= 0 && (size_t)length < sizeof key->text;
}

static int order_groups(const void *a, const void *b)
{
    return strcmp(((const finding_group *)a)->key, ((const finding_group *)b)->key);
}

static finding_group *look_up(finding_groups *groups, group_key *key)
{
    finding_group **node = tfind(&(finding_group){.key = key->text}, &groups->by_key, order_groups);
    return node ? *node : NULL;
}

static char *copy_text(finding_groups *groups, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    groups->out_of_memory |= text && !copy;
    return copy;
}

static finding_group *add_group(finding_groups *groups, const group_key *key)
{
    finding_group *group = calloc(1, sizeof *group);
    char *text = strdup(key->text);
    if (group && text) {
        *group = (finding_group){.key = text, .next = groups->newest};
        if (tsearch(group, &groups->by_key, order_groups)) {
            groups->count++;
            return groups->newest = group;
        }
    }
    free(text);
    free(group);
    groups->out_of_memory = true;
    return NULL;
}

static void add_member(finding_groups *groups, finding_group *group, const ws_finding *finding)
{
    if (finding->name && group->members > 0 && group->echo_count < MOST_ECHOES)
        group->echoes[group->echo_count++] =
            (finding_echo){copy_text(groups, finding->map), copy_text(groups, finding->name),
                           copy_text(groups, finding->file), finding->at, finding->line};
    group->members++;
    group->tiles += finding->tiles;
    groups->members++;
}

typedef struct gathering {
    finding_groups *groups;
    const report *run;
} gathering;

static bool gather_finding(void *context, const ws_finding *finding)
{
    const gathering *state = context;
    finding_groups *groups = state->groups;
    group_key key;
    if (make_key(&key, finding)) {
        finding_group *group = look_up(groups, &key);
        if (!group && groups->count < MOST_GROUPS)
            group = add_group(groups, &key);
        if (group)
            add_member(groups, group, finding);
    }
    return !groups->out_of_memory && report_goes_on(state->run);
}

ws_status groups_gather(finding_groups *groups, const report *run, const ws_query *query)
{
    ws_status status =
        ws_snapshot_findings(run->snapshot, query, gather_finding, &(gathering){groups, run}, run->error);
    return groups->out_of_memory ? fail_for_memory(run->error) : status;
}

finding_group *groups_find(finding_groups *groups, const ws_finding *finding)
{
    group_key key;
    finding_group *group = groups->count > 0 && make_key(&key, finding) ? look_up(groups, &key) : NULL;
    return group && group->members > 1 ? group : NULL;
}

void groups_free(finding_groups *groups)
{
    while (groups->newest) {
        finding_group *group = groups->newest;
        groups->newest = group->next;
        tdelete(group, &groups->by_key, order_groups);
        for (size_t i = 0; i < group->echo_count; i++) {
            free(group->echoes[i].map);
            free(group->echoes[i].name);
            free(group->echoes[i].file);
        }
        free(group->key);
        free(group);
    }
}
