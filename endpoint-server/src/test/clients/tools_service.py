"""Drives Microsoft's SQL Tools Service over JSON-RPC as VS Code does, and prints what it found.

This build cannot complete names: its parser predates the UTF-8 collations, and master has one.
"""

import json
import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import server

PROGRAM = Path(sysconfig.get_path("platlib"), "mssqlcli/mssqltoolsservice/bin/MicrosoftSqlToolsServiceLayer")
LOGIN = {
    "server": f"{server.HOST},{server.PORT}",
    "database": "lh_raw",
    "user": "sa",
    "password": server.PASSWORD,
    "authenticationType": "SqlLogin",
}
DOCUMENT = "untitled:query"


class Service:
    def __init__(self, home):
        # It is built on .NET Core 2, which knows neither today's OpenSSL nor today's ICU.
        environment = {
            "HOME": home,
            "LD_LIBRARY_PATH": os.environ["DOTNET_2_LIBRARIES"],
            "CLR_ICU_VERSION_OVERRIDE": "58",
            "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        }
        self.process = subprocess.Popen(
            [PROGRAM, "--log-file", f"{home}/log"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            cwd=home,
        )
        self.inbox = []
        self.requests = 0

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def take(self, key, value):
        while not (found := [message for message in self.inbox if message.get(key) == value]):
            headers = dict(line.decode().split(":") for line in iter(self.process.stdout.readline, b"\r\n"))
            self.inbox.append(json.loads(self.process.stdout.read(int(headers["Content-Length"]))))
        self.inbox.remove(found[0])
        return found[0]

    def ask(self, method, **parameters):
        self.requests += 1
        self.send(id=str(self.requests), method=method, params=parameters)
        answer = self.take("id", str(self.requests))
        assert "error" not in answer, answer
        return answer.get("result")

    def event(self, method):
        parameters = self.take("method", method)["params"]
        assert not parameters.get("errorMessage"), parameters
        return parameters


def tree(service):
    """The path of every node, but for those of system objects and of other tables."""
    service.ask("objectexplorer/createsession", options=LOGIN)
    session = service.event("objectexplorer/sessioncreated")

    def below(node, path):
        service.ask("objectexplorer/expand", sessionId=session["sessionId"], nodePath=node["nodePath"])
        expanded = service.take("method", "objectexplorer/expandCompleted")["params"]
        if expanded.get("errorMessage"):
            yield f"{path} failed: {expanded['errorMessage']}"
        for child in expanded["nodes"]:
            label = child["label"]
            yield path + label
            if not (child["isLeaf"] or label.startswith("System") or label == "stockline.products"):
                yield from below(child, f"{path}{label}/")

    return list(below(session["rootNode"], ""))


def query(service, sql):
    service.ask("query/executeString", ownerUri=DOCUMENT, query=sql)
    service.event("query/complete")
    rows = service.ask("query/subset", ownerUri=DOCUMENT, batchIndex=0, resultSetIndex=0, rowsStartIndex=0, rowsCount=1)
    return rows["resultSubset"]["rows"][0][0]["displayValue"]


def script(service, kind, name):
    return service.ask(
        "scripting/script",
        ownerUri=DOCUMENT,
        scriptDestination="ToEditor",
        operation=1,
        scriptingObjects=[{"type": kind, "schema": "stockline", "name": name}],
        scriptOptions={
            "scriptCreateDrop": "ScriptCreate",
            "typeOfDataToScript": "SchemaOnly",
            "targetDatabaseEngineEdition": "SqlAzureDatabaseEdition",
            "targetDatabaseEngineType": "SqlAzure",
        },
    )["script"]


with tempfile.TemporaryDirectory() as home:
    service = Service(home)
    try:
        service.ask("initialize", capabilities={})
        service.ask("connection/connect", ownerUri=DOCUMENT, connection={"options": LOGIN})
        service.event("connection/complete")
        found = {
            "tree": tree(service),
            "query": query(service, "SELECT store_name FROM stockline.stores WHERE store_id = 5"),
            "table": script(service, "Table", "stores"),
            "view": script(service, "View", "regions"),
            "procedure": script(service, "StoredProcedure", "top_stores"),
        }
    finally:
        service.process.kill()
print(json.dumps(found))
