"""The way to the server under test, from the environment."""

import os
import platform
import sys
import sysconfig
from pathlib import Path
from urllib.parse import quote_plus

HOST = os.environ["LAKEPORT_HOST"]
PORT = os.environ["LAKEPORT_PORT"]
PASSWORD = os.environ["LAKEPORT_PASSWORD"]

# conda-forge puts FreeTDS beside Python; Debian registers it by name.
_BESIDE = Path(sys.prefix, "lib", "libtdsodbc.so")
ODBC = (
    f"DRIVER={_BESIDE if _BESIDE.exists() else 'FreeTDS'};SERVER={HOST};PORT={PORT};"
    f"DATABASE=lh_raw;UID=sa;PWD={PASSWORD}"
)
URLS = {
    "pyodbc": f"mssql+pyodbc:///?odbc_connect={quote_plus(ODBC)}",
    "pymssql": f"mssql+pymssql://sa:{PASSWORD}@{HOST}:{PORT}/lh_raw",
}


def microsoft_driver():
    """Microsoft's ODBC Driver 18, as its package for Python holds it."""
    folder = Path(sysconfig.get_path("platlib"), "mssql_python_odbc/libs/linux/debian_ubuntu")
    return next(folder.glob(f"{platform.machine().replace('aarch64', 'arm64')}/lib/libmsodbcsql-18*"))


def microsoft_odbc(options):
    return f"DRIVER={microsoft_driver()};SERVER={HOST},{PORT};DATABASE=lh_raw;{options}"
