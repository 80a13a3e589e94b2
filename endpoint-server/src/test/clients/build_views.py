"""Builds the project in dbt/ twice with the profile in the first argument, and prints what dbt reported."""

import json
import os
import shutil
import sys
import tempfile
import textwrap
from contextlib import redirect_stdout
from pathlib import Path

os.environ["DO_NOT_TRACK"] = "1"
os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"


def dbt(*command):
    from dbt.cli.main import dbtRunner

    with redirect_stdout(sys.stderr):
        outcome = dbtRunner().invoke([*command, "--quiet", "--project-dir", ".", "--profiles-dir", "."])
    assert outcome.success, outcome.exception or command
    return outcome.result


with tempfile.TemporaryDirectory() as folder:
    os.chdir(shutil.copytree(Path(__file__).with_name("dbt"), Path(folder, "project")))
    profile = textwrap.indent(sys.argv[1], " " * 6)
    Path("profiles.yml").write_text(f"lakeport:\n  target: test\n  outputs:\n    test:\n{profile}\n")
    dbt("run")
    found = {
        "build": sorted(f"{step.node.name} {step.status}" for step in dbt("build")),
        "freshness": [str(step.status) for step in dbt("source", "freshness")],
        "documented": list(dbt("docs", "generate").nodes["model.reports.revenue"].columns),
    }
print(json.dumps(found))
