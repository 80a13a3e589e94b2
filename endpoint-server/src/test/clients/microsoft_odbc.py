"""What only Microsoft's ODBC driver does. The arguments are the server's certificate and an access token."""

import json
import struct
import sys

import mssql_python
import pyodbc
import server

ACCESS_TOKEN = 1256
certificate, token = sys.argv[1:]
SA = f"UID=sa;PWD={server.PASSWORD};"
TRUSTING = "TrustServerCertificate=yes;"


def connect(options, **arguments):
    return pyodbc.connect(server.microsoft_odbc(options), **arguments)


def strict():
    connection = connect(f"{SA}Encrypt=strict;ServerCertificate={certificate}")
    return connection.execute("SELECT encrypt_option FROM sys.dm_exec_connections WHERE session_id = @@SPID").fetchval()


def by_token():
    encoded = token.encode("utf-16-le")
    connection = connect(TRUSTING, attrs_before={ACCESS_TOKEN: struct.pack("<I", len(encoded)) + encoded})
    return connection.execute("SELECT SUSER_SNAME()").fetchval()


def overlapping():
    """The first result is far larger than a window of MARS, and stays open while others run."""
    connection = connect(f"{SA}{TRUSTING}MARS_Connection=yes")
    outer = connection.execute("SELECT value, REPLICATE('x', 100) FROM GENERATE_SERIES(1, 20000)")
    total = outer.fetchone()[0]
    inner = [connection.execute("SELECT ? + 1", n).fetchval() for n in range(3)]
    return [total + sum(row[0] for row in outer), inner]


def long_values():
    text, data = "é😀" * 200_000, bytes(range(256)) * 4000
    return [
        tuple(connect(f"{SA}{TRUSTING}MARS_Connection={mars}").execute("SELECT ?, ?", text, data).fetchone())
        == (text, data)
        for mars in ("no", "yes")
    ]


def catalog():
    cursor = connect(SA + TRUSTING).cursor()
    return {
        "tables": sorted(row.table_name for row in cursor.tables(catalog="lh_raw", schema="stockline")),
        "primary": [row.column_name for row in cursor.primaryKeys("stores", schema="stockline")],
        "foreign": [row.fktable_name for row in cursor.foreignKeys("stores", schema="stockline")],
        "indexes": [row.index_name for row in cursor.statistics("stores", schema="stockline") if row.index_name],
        "procedures": [row.procedure_name for row in cursor.procedures(schema="stockline")],
        "type": cursor.getTypeInfo(pyodbc.SQL_BIGINT).fetchone().type_name,
    }


def language():
    return connect(f"{SA}{TRUSTING}Language=Deutsch").execute("SELECT DATENAME(month, '01.03.2024')").fetchval()


def pooled():
    """mssql-python has a pool of its own, which has the server reset a session."""
    seen = []
    for _ in range(2):
        connection = mssql_python.connect(
            f"Server={server.HOST},{server.PORT};Database=lh_raw;{SA}{TRUSTING}", autocommit=True
        )
        seen.append(connection.execute("SELECT @@SPID, OBJECT_ID('tempdb..#left')").fetchone())
        connection.execute("CREATE TABLE #left (a int)")
        connection.close()
    return {"same session": seen[0][0] == seen[1][0], "table left": seen[1][1] is not None}


steps = [strict, by_token, overlapping, long_values, catalog, language, pooled]
print(json.dumps({step.__name__: step() for step in steps}))
