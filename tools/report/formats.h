/* The writers behind the table of formats. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "tools/report/report.h"

ws_status write_text_audit(report *run);
ws_status write_text_import(report *run);
ws_status write_text_query(report *run);
ws_status write_text_info(report *run);
ws_status write_text_edit(report *run);
ws_status write_text_export(report *run);
ws_status write_text_why(report *run);
ws_status write_text_modules(report *run);
ws_status write_text_baseline(report *run);
ws_status write_text_history(report *run);
ws_status write_text_diff(report *run);
ws_status write_text_verify(report *run);
ws_status write_text_picture(report *run);
ws_status write_text_copy(report *run);
ws_status write_text_shard(report *run);
ws_status write_text_parts(report *run);
ws_status write_text_views(report *run);
ws_status write_text_watch(report *run);
ws_status write_text_stream(report *run);
ws_status write_text_replay(report *run);
void write_text_event(report *run, const ws_event *event);

ws_status write_json(report *run);
ws_status write_jsonl(report *run);
ws_status write_jsonl_watch(report *run);
ws_status write_jsonl_stream(report *run);
ws_status write_json_replay(report *run);
ws_status write_jsonl_replay(report *run);
void write_jsonl_event(report *run, const ws_event *event);

ws_status write_csv_items(report *run);
ws_status write_csv_maps(report *run);
ws_status write_csv_modules(report *run);
ws_status write_csv_scans(report *run);
ws_status write_csv_diff(report *run);
ws_status write_csv_views(report *run);

ws_status write_junit(report *run);
ws_status write_sarif(report *run);
ws_status write_markdown(report *run);
ws_status write_html(report *run);
ws_status write_kit(report *run);

#endif
