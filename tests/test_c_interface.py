"""arcadedb.h, the Go exports and the ctypes declarations must say the same."""

import ctypes
import re
import subprocess
from pathlib import Path

import arcadedb_embedded as arcadedb
from arcadedb_embedded import _native

ROOT = Path(__file__).resolve().parents[1]
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "capi/arcadedb.h").read_text(), flags=re.S)


def ctypes_signature(result, parameters):
    def ctype(declaration):
        if re.search(r"(char|arcade_bytes) \*|\*C\.(char|arcade_bytes)", declaration):
            return ctypes.c_char_p
        if re.search(r"void \*|unsafe.Pointer|arcade_(unwrap|destructor)", declaration):
            return ctypes.c_void_p
        assert re.search("int32_t|arcade_handle", declaration), declaration
        return ctypes.c_int32

    return None if result.strip() in ("", "void") else ctype(result), tuple(map(ctype, parameters.split(",")))


def test_signatures_match_the_header():
    declared = re.findall(r"^(\w+ \*?)arcade_(\w+)\((.*?)\);", HEADER, re.M | re.S)
    assert {name: ctypes_signature(result, given) for result, name, given in declared} == _native.SIGNATURES


def test_signatures_match_the_exports():
    source = (ROOT / "capi/exports.go").read_text()
    exported = re.findall(r"//export arcade_(\w+)\nfunc arcade_\1\((.*?)\)(.*?)\{", source)
    in_c = re.findall(r"^(\w+) arcade_(\w+)\((.*?)\)", (ROOT / "capi/stream.c").read_text(), re.M)
    exported += [(name, given, result) for result, name, given in in_c]
    assert {name: ctypes_signature(result, given) for name, given, result in exported} == _native.SIGNATURES


def test_status_codes_match():
    block = re.search(
        r"const \((\s+Internal +Kind = iota \+ 1.*?)\n\)", (ROOT / "core/fault/fault.go").read_text(), re.S
    )
    kinds = re.findall(r"^\t(\w+)", block[1], re.M)
    codes = re.findall(
        r"ARCADE_(\w+)", re.search(r"enum arcade_error \{(\s+ARCADE_INTERNAL = 1,.*?)\}", HEADER, re.S)[1]
    )
    assert [code.replace("_", "") for code in codes] == [kind.upper() for kind in kinds]
    assert list(_native.ERRORS) == list(range(1, len(kinds) + 1))
    for kind, error in zip(kinds, _native.ERRORS.values(), strict=True):
        # Only Ctrl-C interrupts a statement, and that raises KeyboardInterrupt.
        assert error.__name__.endswith("QueryError" if kind == "Interrupted" else f"{kind}Error")
        assert getattr(arcadedb, error.__name__) is error
    assert f"ARCADE_PENDING = {_native.PENDING}" in HEADER
    assert f"statusPending = {_native.PENDING}" in (ROOT / "capi/session.go").read_text()


PROGRAM = r"""
#include <assert.h>
#include <string.h>
#include "arcadedb.h"

#define CALL(function, session, request) finish(session, function(session, request, sizeof request - 1))
static char reply[4096];

static int32_t finish(arcade_handle session, int32_t status) {
    while (status == ARCADE_PENDING) status = arcade_wait(session, 50);
    return status;
}

int main(void) {
    arcade_handle database, opener = arcade_session(0, reply, sizeof reply);
    assert(CALL(arcade_open, opener, "(\4\0\0\0u\2\0\0\0dbu\6\0\0\0createi\0\0\0\0i\0\0\0\0") > 0);
    memcpy(&database, reply + 6, sizeof database);
    arcade_handle session = arcade_session(database, reply, sizeof reply);
    assert(CALL(arcade_execute, session, "(\5\0\0\0u\6\0\0\0cypheru\21\0\0\0CREATE (:N{a: 7})(\0\0\0\0i\0\0\0\0N") > 0);
    assert(CALL(arcade_execute, session, "(\5\0\0\0u\3\0\0\0sqlu\4\0\0\0OOPS(\0\0\0\0i\0\0\0\0N") == -ARCADE_SYNTAX);
    assert(CALL(arcade_close, session, "(\1\0\0\0F") > 0);
    assert(CALL(arcade_transaction, session, "(\1\0\0\0u\5\0\0\0begin") == -ARCADE_CLOSED);
    arcade_release(session);
    arcade_release(session);
    assert(arcade_session(database, reply, sizeof reply) == 0);
    return 0;
}
"""


def test_a_c_program_writes_what_python_reads(tmp_path):
    [library] = Path(arcadedb.__file__).parent.glob("libarcadedb.*")
    (tmp_path / "main.c").write_text(PROGRAM)
    flags = ["-std=c99", "-Wall", "-Werror", f"-I{ROOT / 'capi'}", f"-Wl,-rpath,{library.parent}"]
    subprocess.run(["cc", *flags, "main.c", library, "-o", "main"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "main"], cwd=tmp_path, check=True, timeout=60)
    with arcadedb.open_database(tmp_path / "db") as db:
        assert db.query("sql", "SELECT a FROM N").to_list() == [{"a": 7}]
