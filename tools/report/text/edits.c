/* What an edit, an undo, a redo or an export did, and the journal, for people. */
#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"

#include <inttypes.h>

static phrase describe_corner(const ws_edit_options *options, int32_t x, int32_t y, int32_t z)
{
    return options->has_z ? phrase_of("%s,%" PRId32, prose_tile(x, y).text, z) : prose_tile(x, y);
}

/* As it would be typed. */
static phrase describe_shape(const ws_edit_options *options)
{
    static const char *const flags[] = {
        [WS_OPERATION_PAINT] = "", [WS_OPERATION_ADD] = "--add ", [WS_OPERATION_CARVE] = "--carve "};
    const char *flag = flags[options->operation];
    ws_box box = options->box;
    phrase centre = describe_corner(options, options->centre.x, options->centre.y, options->centre.z);
    if (options->shape == WS_SHAPE_SPHERE)
        return phrase_of("%s--sphere %s,%" PRIu32, flag, centre.text, options->radius);
    if (options->shape != WS_SHAPE_BOX)
        return phrase_of("%s%s %s", flag, options->shape == WS_SHAPE_FILL ? "--fill" : "--at", centre.text);
    if (box.x0 == box.x1 && box.y0 == box.y1 && !options->has_z)
        return phrase_of("%s--at %s", flag, prose_tile(box.x0, box.y0).text);
    return phrase_of("%s--box %s,%s", flag, describe_corner(options, box.x0, box.y0, options->z0).text,
                     describe_corner(options, box.x1, box.y1, options->z1).text);
}

static const char *material_of(const ws_edit_options *options)
{
    return options->module ? options->module : "air";
}

static void print_effect(const report *run)
{
    const ws_edit_record *edit = &run->edit;
    if (edit->skipped)
        text_line(run->out, STYLE_WARNING,
                  "It does not apply to what was last imported, so no tile changed.");
    else if (edit->tiles_changed == 0)
        text_line(run->out, STYLE_WARNING, "No tile changed.");
    else
        text_line(run->out, STYLE_PLAIN, "%s in %s changed%s.", counted(edit->tiles_changed, "tile").text,
                  counted(edit->cells_changed, "cell").text, run->edit_action == ACTION_UNDO ? " back" : "");
}

ws_status write_text_edit(report *run)
{
    static const char *const verbs[] = {
        [ACTION_EDIT] = "Made", [ACTION_UNDO] = "Undid", [ACTION_REDO] = "Redid"};
    const ws_edit_options *options = run->edit.options;
    bool undid = run->edit_action == ACTION_UNDO;
    text_print(run->out, STYLE_BOLD, "%s edit %s: ", verbs[run->edit_action], grouped(run->edit.number).text);
    text_line(run->out, STYLE_PLAIN, "%s in %s, %s", material_of(options), options->map,
              describe_shape(options).text);
    print_effect(run);
    prose_begin_next_steps(run->out);
    prose_suggest(run, "bring the results up to date", (const char *[]){"scan", run->world_path, NULL}, NULL);
    prose_suggest(run, undid ? "make the edit again" : "take the edit back",
                  (const char *[]){undid ? "redo" : "undo", run->world_path, NULL}, NULL);
    return WS_OK;
}

ws_status write_text_export(report *run)
{
    const export_outcome *exported = &run->exported;
    text_print(run->out, STYLE_BOLD, "Exported %s to %s: ", exported->map->id, run->saved.path);
    text_line(run->out, STYLE_PLAIN, "box %s, %s", prose_box(exported->bounds).text,
              prose_bytes(run->saved.bytes).text);
    if (exported->up) {
        text_line(run->out, STYLE_PLAIN, "%s for %s, with %s up.",
                  counted(exported->triangles, "triangle").text,
                  counted(exported->unit_faces, "unit face").text, *exported->up == 'y' ? "Y" : "Z");
        return WS_OK;
    }
    prose_begin_next_steps(run->out);
    prose_suggest(run, "audit it on its own", (const char *[]){"audit", run->saved.path, NULL}, NULL);
    return WS_OK;
}

typedef struct journal_table {
    const report *run;
    table rows;
    bool begun;
} journal_table;

static bool add_edit_row(void *context, const ws_edit_record *edit)
{
    journal_table *journal = context;
    if (!journal->begun)
        text_end_line(journal->run->out);
    journal->begun = true;
    const char *state = edit->undone ? "undone" : edit->skipped ? "no longer applies" : "in force";
    table_add(&journal->rows,
              (const char *[]){grouped(edit->number).text, edit->options->map, material_of(edit->options),
                               describe_shape(edit->options).text, grouped(edit->tiles_changed).text, state});
    return report_goes_on(journal->run);
}

ws_status prose_journal(const report *run)
{
    const table_column columns[] = {{"Edit", true, false},   {"Map", false, false},  {"Module", false, false},
                                    {"Place", false, false}, {"Tiles", true, false}, {"State", false, false}};
    journal_table journal = {.run = run};
    table_begin(&journal.rows, run->out, columns, COUNT_OF(columns));
    ws_status status = ws_snapshot_edits(run->snapshot, add_edit_row, &journal, run->error);
    table_end(&journal.rows);
    return status;
}
