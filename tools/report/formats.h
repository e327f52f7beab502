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
ws_status write_text_watch(report *run);
ws_status write_text_stream(report *run);
void write_text_event(report *run, const ws_event *event);

ws_status write_json_audit(report *run);
ws_status write_json_import(report *run);
ws_status write_json_query(report *run);
ws_status write_json_info(report *run);
ws_status write_json_edit(report *run);
ws_status write_json_export(report *run);
ws_status write_json_why(report *run);
ws_status write_json_modules(report *run);

ws_status write_jsonl_audit(report *run);
ws_status write_jsonl_import(report *run);
ws_status write_jsonl_query(report *run);
ws_status write_jsonl_info(report *run);
ws_status write_jsonl_edit(report *run);
ws_status write_jsonl_export(report *run);
ws_status write_jsonl_why(report *run);
ws_status write_jsonl_modules(report *run);
ws_status write_jsonl_watch(report *run);
ws_status write_jsonl_stream(report *run);
void write_jsonl_event(report *run, const ws_event *event);

ws_status write_csv_items(report *run);
ws_status write_csv_maps(report *run);
ws_status write_csv_modules(report *run);

ws_status write_kit(report *run);

#endif
