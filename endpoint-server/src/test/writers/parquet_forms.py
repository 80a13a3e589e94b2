"""Writes a Delta table for each form in which pyarrow can store a value, with a column for each Delta type over it.

It prints what each column must give: the value that went in, or a refusal if the Delta type cannot stand for it.
"""

import base64
import json
import sys
import uuid
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

WHOLE = ["byte", "short", "integer", "long"]
FLOATS = ["float", "double"]
DECIMALS = ["decimal(20,0)", "decimal(38,2)"]
TIMESTAMPS = ["timestamp", "timestamp_ntz"]
DELTA_TYPES = ["boolean", *WHOLE, *FLOATS, *DECIMALS, "date", *TIMESTAMPS, "string", "binary"]


def whole(number):
    """For each Delta type that can stand for the value: its text in a column, and its JSON."""
    texts = {**dict.fromkeys([*WHOLE, DECIMALS[0]], f"{number}"), **dict.fromkeys(FLOATS, f"{number}.0")}
    return {name: (text, text) for name, text in {**texts, DECIMALS[1]: f"{number}.00"}.items()}


def fraction(types):
    return dict.fromkeys(types, ("-1.25", "-1.25"))


def moment(text, digits):
    iso = f"{text.replace(' ', 'T')}.{digits}"
    column = f"{text}.{digits:0<6}"
    return {"timestamp": (column, f'"{iso}Z"'), "timestamp_ntz": (column, f'"{iso}"')}


def day(text):
    return {"date": (text, f'"{text}"')}


def binary(data):
    return {"binary": ("0x" + data.hex().upper(), f'"{base64.b64encode(data).decode()}"')}


def text(value):
    return {"string": (value, f'"{value}"'), **binary(value.encode())}


def encoded(*names):
    return [{}, *({"use_dictionary": False, "column_encoding": name} for name in names)]


def forms():
    """A value, its Arrow type, the writer's options to try, and what it reads as."""
    integers = encoded("PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT")
    split = encoded("PLAIN", "BYTE_STREAM_SPLIT")
    fixed = encoded("PLAIN", "BYTE_STREAM_SPLIT", "DELTA_BYTE_ARRAY")
    strings = encoded("PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY")
    once = [{}]

    yield True, pa.bool_(), encoded("RLE"), {"boolean": ("1", "true")}
    for kind, options in [(pa.int8(), once), (pa.int16(), once), (pa.int32(), integers)]:
        yield -7, kind, options, {**whole(-7), **day("1969-12-25")}
    yield -7, pa.int64(), integers, whole(-7)
    for kind in [pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64()]:
        yield 200, kind, once, whole(200)
    for kind in [pa.float16(), pa.float32()]:
        yield -1.25, kind, split, fraction(FLOATS)
    yield -1.25, pa.float64(), split, fraction(["double"])
    for precision in [5, 15, 30]:
        options = [*fixed, {"store_decimal_as_integer": True}]
        yield Decimal("-1.25"), pa.decimal128(precision, 2), options, fraction([*FLOATS, DECIMALS[1]])
    yield Decimal(-7), pa.decimal128(9, 0), once, whole(-7)
    yield Decimal(1), pa.decimal256(50, 0), once, {}
    yield date(2024, 2, 29), pa.date32(), once, {**day("2024-02-29"), **moment("2024-02-29 00:00:00", "000")}
    for zone in [None, "UTC"]:
        yield -1, pa.timestamp("ms", zone), once, moment("1969-12-31 23:59:59", "999")
        yield -1, pa.timestamp("us", zone), integers, moment("1969-12-31 23:59:59", "999999")
        for count, year in [(-1, 1969), (1704067199999999999, 2023)]:
            last = moment(f"{year}-12-31 23:59:59", "999999")
            yield count, pa.timestamp("ns", zone), once, {**last, "long": (str(count), str(count))}
            yield count, pa.timestamp("ns", zone), [{"use_deprecated_int96_timestamps": True}], last
    for kind in [pa.time32("ms"), pa.time64("us"), pa.time64("ns")]:
        yield 1, kind, once, {}
    codecs = [{"compression": name} for name in ["none", "gzip", "brotli", "zstd", "lz4"]]
    yield "café", pa.string(), [*strings, *codecs, {"data_page_version": "2.0"}], text("café")
    yield "12", pa.json_(), once, text("12")
    yield b"ab", pa.binary(), strings, text("ab")
    yield b"ab", pa.binary(2), fixed, text("ab")
    yield b"a\xffb", pa.binary(), once, {**text("a?b"), **binary(b"a\xffb")}
    key = uuid.UUID("80112233-4455-6677-8899-aabbccddeeff")
    yield key.bytes, pa.uuid(), fixed, {**text(str(key)), **binary(key.bytes)}
    yield None, pa.null(), once, dict.fromkeys(DELTA_TYPES, ("NULL", "null"))


def field(name, kind):
    return {"name": name, "type": kind, "nullable": True, "metadata": {}}


def struct(*fields):
    return {"type": "struct", "fields": fields}


def nested(values):
    """Each value in a map in a list in a struct."""
    maps = pa.MapArray.from_arrays([0, 1, 2], ["k", "k"], values)
    return pa.StructArray.from_arrays([pa.ListArray.from_arrays([0, 1, 2], maps)], ["l"])


def nested_type(kind):
    mapping = {"type": "map", "keyType": "string", "valueType": kind, "valueContainsNull": True}
    return struct(field("l", {"type": "array", "elementType": mapping, "containsNull": True}))


def write(name, values, options, reads):
    columns = {f"c{i}": (values, kind) for i, kind in enumerate(DELTA_TYPES)}
    columns |= {f"n{i}": (nested(values), nested_type(kind)) for i, kind in enumerate(reads)}
    if "column_encoding" in options:
        leaves = [key if key[0] == "c" else f"{key}.l.list.element.key_value.value" for key in columns]
        options = {**options, "column_encoding": dict.fromkeys(leaves, options["column_encoding"])}
    folder = Path(sys.argv[1], name)
    (folder / "_delta_log").mkdir(parents=True)
    pq.write_table(pa.table({key: array for key, (array, _) in columns.items()}), folder / "f.parquet", **options)
    schema = struct(*(field(key, kind) for key, (_, kind) in columns.items()))
    actions = [
        {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["timestampNtz"]}},
        {"metaData": {"id": name, "schemaString": json.dumps(schema), "partitionColumns": []}},
        {"add": {"path": "f.parquet", "partitionValues": {}, "size": (folder / "f.parquet").stat().st_size}},
    ]
    (folder / "_delta_log" / f"{0:020}.json").write_text("\n".join(map(json.dumps, actions)))


def expect(table, reads):
    names = [f"c{DELTA_TYPES.index(kind)}" for kind in reads] + [f"n{i}" for i in range(len(reads))]
    first = [column for column, _ in reads.values()] + [f'{{"l":[{{"k":{inner}}}]}}' for _, inner in reads.values()]
    second = ["NULL"] * len(reads) + ['{"l":[{"k":null}]}'] * len(reads)
    print(f"expect SELECT {', '.join(names)} FROM {table} => {' | '.join(first)};{' | '.join(second)}")


sys.stdout.reconfigure(encoding="utf-8")
for form, (value, kind, ways, reads) in enumerate(forms()):
    for way, options in enumerate(ways):
        name = f"t{form}_{way}"
        write(name, pa.array([value, None], kind), options, reads)
        if reads:
            expect(f"{name} /* {kind} {options} */", reads)
    for position, refused in enumerate(DELTA_TYPES):
        if refused not in reads:
            print(f"refuse SELECT c{position} FROM t{form}_0 /* {kind} as {refused} */")
