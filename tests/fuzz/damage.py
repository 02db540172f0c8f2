"""Small random damage to text. FUZZ_ROUNDS makes every run longer."""

import os
import re

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
TOKEN = re.compile(rb'"[^"]*"|[\w.+-]+|.', re.DOTALL)
VALUES = [b"", b"0", b"-1", b"7", b"0.5", b"99999", b"4294967295", b"1e308", b"1e999", b"9" * 400, b"NaN", b"null"]
VALUES += [b"true", b"[]", b"{}", b"[1]", b"x", b".", b",", b";", b'"', b"\n", b"\0", b"\xff", "²".encode()]


def damaged(content, chance):
    tokens = TOKEN.findall(content)
    for _ in range(chance.randint(1, 2)):
        index = chance.choices(range(len(tokens)), [1 if len(t) == 1 and not t.isalnum() else 8 for t in tokens])[0]
        value = chance.choice([*VALUES, chance.choice(tokens)])
        tokens[index] = b'"%s"' % value if tokens[index].startswith(b'"') and chance.random() < 0.8 else value
    return b"".join(tokens)
