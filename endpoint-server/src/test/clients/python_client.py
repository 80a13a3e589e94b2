"""pyodbc on either ODBC driver, or pymssql, as ScriptClient.java drives them."""

import json
import re
import struct
import sys
from datetime import datetime, timedelta, timezone

import pyodbc
import server

# It is not installed beside Microsoft's driver.
if sys.argv[1] == "pymssql":
    import pymssql

DATETIMEOFFSET, VARIANT = -155, -150


def datetimeoffset(raw):
    """pyodbc leaves this type to its users."""
    if raw is None:
        return None
    *fields, nanoseconds, hours, minutes = struct.unpack("<6hI2h", raw)
    zone = timezone(timedelta(hours=hours, minutes=minutes))
    return datetime(*fields, nanoseconds // 1000, tzinfo=zone)


class Pyodbc:
    def __init__(self, connection_string):
        self.connection = pyodbc.connect(connection_string)
        self.connection.add_output_converter(DATETIMEOFFSET, datetimeoffset)
        # Otherwise it asks FreeTDS for the inner type, which only Microsoft's driver can tell.
        self.connection.add_output_converter(VARIANT, lambda raw: raw and int.from_bytes(raw, "little"))

    def query(self, sql, parameters):
        return self.connection.execute(sql, parameters).fetchall()

    def cancel(self, sql):
        cursor = self.connection.execute(sql)
        cursor.fetchone()
        cursor.cancel()
        cursor.close()
        return []

    def tables(self):
        tables = self.connection.cursor().tables()
        return [[f"{row.table_schem}.{row.table_name}"] for row in tables]

    def columns(self, schema, table):
        columns = self.connection.cursor().columns(table, schema=schema)
        return [[f"{row.column_name} {row.type_name}"] for row in columns]


class Pymssql:
    def __init__(self):
        self.connection = pymssql.connect(server.HOST, "sa", server.PASSWORD, "lh_raw", port=server.PORT)

    def query(self, sql, parameters):
        cursor = self.connection.cursor()
        cursor.execute(sql.replace("?", "%s"), tuple(parameters))
        return cursor.fetchall()

    def cancel(self, sql):
        cursor = self.connection.cursor()
        cursor.execute(sql)
        cursor.fetchone()
        self.connection._conn.cancel()
        return []


def text(value):
    if value is None:
        return None
    return value.hex() if isinstance(value, bytes) else str(value)


def answer(client, request):
    try:
        rows = getattr(client, request["action"])(*request["arguments"])
        return {"rows": [[text(value) for value in row] for row in rows]}
    except pyodbc.Error as error:
        number = re.search(r"\((\d+)\)", error.args[1])
        return {"error": int(number[1]) if number else 0, "message": error.args[1]}
    except pymssql.Error as error:
        return {"error": error.args[0], "message": error.args[1].decode()}


client = {
    "pyodbc": lambda: Pyodbc(server.ODBC),
    "microsoft": lambda: Pyodbc(server.microsoft_odbc(f"UID=sa;PWD={server.PASSWORD};" + sys.argv[2])),
    "pymssql": Pymssql,
}[sys.argv[1]]()
for line in sys.stdin:
    print(json.dumps(answer(client, json.loads(line))), flush=True)
