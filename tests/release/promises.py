"""Lists the names that today's version offers, one fact a line."""

import contextlib
import json
import re
import sqlite3
import subprocess

from answers import run
from harness import ROOT, read_json

HEADER = ROOT / "include" / "worldscan.h"
BRANCHES = ("oneOf", "anyOf", "allOf", "prefixItems", "items", "additionalProperties", "propertyNames")


def code_of(header):
    return re.sub(r"/\*.*?\*/", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)


def without_parameter_names(declaration):
    return re.sub(r"(?<=[ *])\w+(?=(\[\d+\])?[,)])(?<!\(\*)", "", " ".join(declaration.split()))


def functions_of(header):
    """From each name to its type."""
    return {name: f"{result}({without_parameter_names(parameters + ')')}"
            for result, name, parameters in re.findall(r"^WS_API ([^(]*?)(ws_\w+)\(([^;]*)\);",
                                                       code_of(header), re.MULTILINE)}


def fields_of(header):
    """From each struct to its fields, and from those to their declarations."""
    structs = {}
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code_of(header), re.DOTALL):
        fields = structs[name] = {}
        for declaration in (" ".join(text.split()) for text in body.split(";")[:-1]):
            if "(" in declaration:
                head, field, tail = re.match(r"(.*?\(\*)(\w+)(\).*)", declaration).groups()
                fields[field] = head + field + without_parameter_names(tail)
                continue
            base, rest = re.match(r"((?:const )?\w+) (.*)", declaration).groups()
            fields.update({re.findall(r"\b[a-z]\w*", one)[-1]: f"{base} {one}" for one in rest.split(", ")})
    return structs


def library_promises():
    code = code_of(HEADER)
    yield from (f"function {name}: {kind}" for name, kind in functions_of(HEADER).items())
    for result, name, parameters in re.findall(r"typedef (\w+) \(\*(\w+)\)([^;]*);", code):
        yield f"callback {name}: {result} {without_parameter_names(parameters)}"
    for struct, fields in fields_of(HEADER).items():
        yield from (f"field {struct} {index:02}: {text}" for index, text in enumerate(fields.values()))
    yield from (f"constant {name} = {value}" for name, value in re.findall(r"\b(WS_\w+) = (\d+)", code))
    for name, value in re.findall(r"#define (WS_\w+) (\d+|UINT32_MAX|WS_DEFAULTS\(\w+\))\n", code):
        if name not in ("WS_VERSION_MINOR", "WS_VERSION_PATCH"):
            yield f"macro {name} = {value}"


def option_promises(command, help_text):
    for option, value in re.findall(r"^  (--[\w-]+)( [A-Z])?", help_text, re.MULTILINE):
        yield f"option {command} {option}{' VALUE' if value else ''}"


def command_promises():
    script = ROOT / "tools" / "slurm" / "worldscan-slurm"
    yield from option_promises(script.name, subprocess.check_output([script, "--help"], text=True))
    listing = run(ROOT, "--help").stdout.split("\nCommands\n")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\w+)", listing, re.MULTILINE):
        yield f"command {command}"
        text = run(ROOT, f"help {command}").stdout
        yield from option_promises(command, text)
        for formats in re.findall(r"^  --format FORMAT +(.*(?:\n {4}.*)*)", text, re.MULTILINE):
            yield from (f"format {command} {word}" for word in re.findall(r"\w+", formats) if word != "or")


def schema_facts(node, path, is_output):
    """What is read may take more types than before, and need fewer keys; what is written may not."""
    for child in node if isinstance(node, list) else ():
        yield from schema_facts(child, path, is_output)
    if not isinstance(node, dict):
        return
    if "$ref" in node:
        yield f"{path} is {node['$ref'].split('/')[-1]}"
    if "type" in node:
        kinds = [node["type"]] if isinstance(node["type"], str) else node["type"]
        yield from (f"{path} is {kind}" for kind in ([" or ".join(kinds)] if is_output else kinds))
    for value in node.get("enum", [node["const"]] if "const" in node else []):
        yield f"{path} may be {json.dumps(value)}"
    if "default" in node:
        yield f"{path} defaults to {json.dumps(node['default'])}"
    if is_output and node.get("required"):
        yield from (f"{path}.{key} is always there" for key in node["required"])
    for key, child in node.get("properties", {}).items():
        facts = list(schema_facts(child, f"{path}.{key}", is_output))
        yield from facts or [f"{path}.{key} is anything"]
    for branch in BRANCHES:
        yield from schema_facts(node.get(branch), path + ("" if branch.endswith("Of") else "[]"), is_output)


def json_promises():
    for name in ("report", "kit", "rules"):
        schema = read_json(ROOT / "schemas" / f"{name}.schema.json")
        for path, node in {"$": schema, **schema["$defs"]}.items():
            yield from schema_facts(node, f"{name} {path}", name != "rules")


def route_promises():
    for row in (ROOT / "tools" / "serve" / "service.c").read_text().split('{.path = "')[1:]:
        path = row.split('"')[0]
        yield f"route {path}"
        for names in re.findall(r"\.(?:options|parameters) = \{(.*?)\}", row, re.DOTALL):
            yield from (f"route {path}?{name}" for name in re.findall(r'"(.*?)"', names))


def view_promises(world):
    with contextlib.closing(sqlite3.connect(world)) as database:
        yield from (f"view {view} {index:02}: {column}" for view, index, column in database.execute(
            "SELECT v.name, c.cid, c.name FROM sqlite_schema v, pragma_table_info(v.name) c "
            "WHERE v.type = 'view'"))


def promises_of(world):
    """`world` must be one that today's version has made."""
    return sorted({*library_promises(), *command_promises(), *json_promises(), *route_promises(),
                   *view_promises(world)})
