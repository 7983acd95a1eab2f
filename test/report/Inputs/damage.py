"""Writes damaged copies of a record into the current folder."""

import sys
from pathlib import Path

record = Path(sys.argv[1]).read_bytes()
for at in range(len(record)):
    Path(f"cut-{at}.opt.yaml").write_bytes(record[:at])
    for byte in b"\n'\"\\[{:|&*\xff":
        changed = record[:at] + bytes([byte]) + record[at + 1 :]
        Path(f"byte-{at}-{byte}.opt.yaml").write_bytes(changed)
