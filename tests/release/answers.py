"""Puts questions to a release's world, and compares the answers with those that the release gave."""

import contextlib
import json
import sqlite3
import subprocess

from harness import CLEAN, FINDINGS, HANG_SECONDS, PROGRAM, parse_csv

WORLD, BASELINE = "world.wsdb", "accepted.baseline"
SCAN = f"scan {WORLD} --baseline {BASELINE} --today 2030-01-31 --limit 0 --format json"
NOT_PROMISED = {"message", "scope", "work", "fileBytes", "formatVersion", "time"}
QUESTIONS = [SCAN,
             f"info {WORLD} --format json",
             f"history {WORLD} --format json",
             f"kit {WORLD} --format json",
             f"query {WORLD} --cells --limit 0 --format csv",
             f"query {WORLD} --tiles --limit 0 --format csv",
             f"query {WORLD} --map town --at 0,2 --format json",
             f"query {WORLD} --map town --limit 0 --format csv",
             f"why {WORLD} --map yard --at 1,2 --format json",
             f"view {WORLD} --map town --format csv",
             f"view {WORLD} --map base/MAP01 --format csv",
             "SELECT * FROM problem_cells ORDER BY map, cell_y, cell_x",
             "SELECT * FROM map_results ORDER BY map",
             "SELECT * FROM marker_and_link_findings ORDER BY map, y, x, z",
             "SELECT * FROM scan_history WHERE number <= 2 ORDER BY number",
             "SELECT * FROM finding_history WHERE number <= 2 ORDER BY number, kind"]


def run(folder, command):
    result = subprocess.run([PROGRAM, *command.split()], cwd=folder, capture_output=True, encoding="utf-8",
                            timeout=HANG_SECONDS)
    if result.returncode not in (CLEAN, FINDINGS):
        raise AssertionError(f"{command}: exit {result.returncode}: {result.stderr}")
    return result


def promised(value):
    if isinstance(value, dict):
        return {key: promised(child) for key, child in value.items() if key not in NOT_PROMISED}
    return [promised(child) for child in value] if isinstance(value, list) else value


def as_columns(rows):
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}


def ask(folder, question):
    if question.startswith("SELECT"):
        with contextlib.closing(sqlite3.connect(folder / WORLD)) as database:
            database.row_factory = sqlite3.Row
            return promised(as_columns([dict(row) for row in database.execute(question)]))
    text = run(folder, question).stdout
    answer = promised(as_columns(parse_csv(text)) if question.endswith("csv") else json.loads(text))
    if question.startswith("history"):  # asking has added scans
        answer["scans"] = answer["scans"][:2]
    return answer


def answers_of(folder):
    """A kit file holds every span of a map, so those show that the world is whole."""
    answers = {question: ask(folder, question) for question in QUESTIONS}
    exports = (f"export {WORLD} --map {entry['id']} --out -" for entry in answers[SCAN]["maps"])
    return {**answers, **{question: ask(folder, question) for question in exports}}


def differences(former, today, path=""):
    """Where today's answer breaks with the former. Objects may have gained keys."""
    if isinstance(former, dict) and isinstance(today, dict):
        for key, value in former.items():
            yield from differences(value, today.get(key, "nothing"), f"{path}.{key}")
    elif isinstance(former, list) and isinstance(today, list) and len(former) == len(today):
        for index, pair in enumerate(zip(former, today)):
            yield from differences(*pair, f"{path}[{index}]")
    elif former != today:
        yield f"{path}: was {former!r:.300}, is {today!r:.300}"
