"""Runs Python with the same arguments, and with its ODBC driver registered by name, as the manual expects."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import server

beside = Path(sys.prefix, "lib", "libtdsodbc.so")
drivers = {"FreeTDS": beside} if beside.exists() else {"ODBC Driver 18 for SQL Server": server.microsoft_driver()}
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "odbcinst.ini").write_text("".join(f"[{name}]\nDriver={path}\n" for name, path in drivers.items()))
    environment = os.environ | {"ODBCSYSINI": folder}
    sys.exit(subprocess.run([sys.executable, *sys.argv[1:]], env=environment, check=False).returncode)
