"""Kernels, and the passes that prepare for them: what they make, and that they change only the cost."""

import runpy
from pathlib import Path

import pytest

from apl_sprites import compiler
from apl_sprites.errors import GameFault
from apl_sprites.limits import MAX_LOOP_TURNS
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, updating
from tests.passes.printed import around, expected
from tests.passes.test_passes import game

JOBS = sorted((Path(__file__).parents[2] / "benchmarks/jobs").glob("*.py"))
EVERYWHERE = ["cost_model"]
BOTH_WAYS = pytest.mark.parametrize("without", [["kernels"], EVERYWHERE], ids=["commands", "kernels"])


def kernel_values(p):
    """What the bindings of each kernel hold now."""
    bound = {each["name"] for each in p.bundle.document["mainTemplate"]["item"]["bind"]}
    names = [*"abcdefghijlmnopqrstuvwxyz", *(letter + "0" for letter in "abcdefghijlmnopqrstuvwxyz")]
    handles = [name for name in bound if p.engine.eval(f"${{{name}.k?1:0}}", "game")]
    return [p.engine.eval(f"${{{handle}.{name}}}", "game") for handle in handles for name in names]


def test_a_loop_becomes_a_cycle_of_bindings():
    source = game("k = self.n\nwhile k > 1:\n    k //= 2\n    self.out += 1")
    assert around("kernels", source, "Test_step:", "of kernel") == expected("""
        procedure Test_step:
            try:
                %k: int = n
                while %k > 1, after:
                do:
                    out: int = out + 1
                    %k: int = Math.floor(%k / 2)
        ---
        procedure Test_step:
            try:
                trigger: raw = [coalesce(trigger[0], 0) + 1]
                out: int = kernel.part
                fuel: int = kernel.part
                if kernel.part:
                    check raise(kernel.part rem 10)
        bindings of kernel:
            start := watch(trigger)
            gate := (self.gate + (1 if (n > 1) else 0)) if watch(self.start) else (self and then 0)
            record := ([self.again + 1, self.record[1] + -1, self.record[2] + 1, Math.floor(self.record[3] / 2)] if (late(self.again) == self.record[0]) else [coalesce(self.record[0], 0) + 1, fuel, out, n]) if watch(self.gate) else (self and then 0)
            again := self and then (watch(self.record) and then (watch(self.record)[0] if ((0 < (watch(self.record)[1] + -1)) and (Math.floor(watch(self.record)[3] / 2) > 1)) else self.again))
            part := ((None if (0 < (self.record[1] + -1)) else 12) if (n > 1) else None) if watch(self.start) else self
            part := ((self.record[2] + 1) if self.part else ((self.record[2] + 1) if (n > 1) else out)) if watch(self.start) else self
            part := (((self.record[1] + -1) if (n > 1) else fuel) if ((((self.record[1] + -1) if (n > 1) else fuel) > 0) and (((self.record[1] + -1) if (n > 1) else fuel) <= fuel)) else (0 if (Array.indexOf((2,), self.part rem 10) >= 0) else fuel)) if watch(self.start) else self
    """)


def test_a_short_loop_is_unrolled():
    source = game("for k in range(12):\n    self.out += self.n // (k + 1) % 7")
    before, after = around("kernels", source, "Test_step:", "of kernel")
    assert "for %index in range(12):" in before
    assert "Math.floor(n / 12)" in after
    assert "for " not in after
    assert "record" not in after


def test_a_little_code_stays_as_commands():
    before, after = around("kernels", game("self.out += self.n"), "Test_step:", "of kernel")
    assert after == before


def test_bounds_checks_go_from_a_list_whose_length_a_loop_fixes():
    body = "row = []\nfor k in range(9):\n    row.append(k * self.n)\nself.out = row[self.n % 9] + row[self.n % 10]"
    assert around("bounds_checks", game(body)) == expected("""
        procedure Test_step:
            try:
                %row: list[int] = ()
                for %index in range(9):
                    if length(%row) < 1024:
                        %row: list[int] = concat(%row, [%index * n])
                    else:
                        fault
                out: int = coalesce(%row[n mod 9], fault) + coalesce(%row[n mod 10], fault)
        ---
        procedure Test_step:
            try:
                %row: list[int] = ()
                for %index in range(9):
                    %row: list[int] = concat(%row, [%index * n])
                out: int = %row[n mod 9] + coalesce(%row[n mod 10], fault)
    """)


def test_a_while_that_counts_to_a_bound_becomes_a_for():
    body = "k = self.n % 4\nwhile k < 7 and self.n % (k + 2):\n    k += 1\nself.out = k"
    before, after = around("bounds_checks", game(body))
    assert "while " in before
    assert "for %turn in range(7) until not ((%k < 7) and" in after


def test_fission_visits_only_the_turns_that_a_search_found():
    body = "for k in range(40):\n    if k * self.n % 17 == 0:\n        self.out += k\n        self.other = self.out * self.out % 7 + k"
    assert around(
        "loop_fission", game(body + "\n        self.out = (self.out * 31 + self.other) % 1000", "other = 0")
    ) == expected("""
        procedure Test_step:
            try:
                for %index in range(40):
                    if ((((%index * n) rem 17) + 17) rem 17) == 0:
                        out: int = out + %index
                        other: int = (((out rem 7) * (out rem 7)) rem 7) + %index
                        out: int = ((out * 31) + other) rem 1000
        ---
        procedure Test_step:
            try:
                %found: raw = ()
                for %index in range(40):
                    if ((((%index * n) rem 17) + 17) rem 17) == 0:
                        %found: raw = concat(%found, [%index])
                for %turn in range(length(%found)):
                    %index: int = %found[%turn]
                    if ((((%index * n) rem 17) + 17) rem 17) == 0:
                        out: int = out + %index
                        other: int = (((out rem 7) * (out rem 7)) rem 7) + %index
                        out: int = ((out * 31) + other) rem 1000
    """)


def test_fission_leaves_a_scan_that_reads_what_it_writes():
    body = "for k in range(40):\n    if k * self.out % 17 == 0:\n        self.out = (self.out * 31 + k * k + self.n) % 1000"
    before, after = around("loop_fission", game(body))
    assert after == before


def test_an_idle_kernel_does_no_work():
    body = "if self.n == 2:\n    self.out = sum(k * self.n % 7 for k in range(300))"
    counts = []
    for without in ([], ["kernels"]):
        p = play(build(updating(body, "out = 0"), without))
        p.step(4)
        assert p.game.out == sum(k * 2 % 7 for k in range(300))
        p.engine.work.reset()
        p.step(5)
        counts.append(p.engine.work.total.bindings)
    assert counts[0] == counts[1]


@BOTH_WAYS
def test_a_fault_in_a_loop_keeps_the_stores_before_it(without):
    body = "for k in range(30):\n    self.before += 1\n    self.total += self.items[k]\n    self.after += 1\nself.done = True"
    p = play(build(updating(body, "items = [2] * 13\nbefore = total = after = 0\ndone = False"), without))
    with pytest.raises(GameFault, match="index"):
        p.step()
    assert (p.game.before, p.game.total, p.game.after, p.game.done) == (14, 26, 13, False)


@BOTH_WAYS
def test_the_cap_on_turns_is_shared_and_exact(without):
    loop = "k = 0\nwhile k < self.n + {}:\n    k += 1\nself.out += 1\n"
    p = play(build(updating(loop.format(3_000) + loop.format(MAX_LOOP_TURNS - 3_002), "out = 0"), without))
    p.step()
    assert p.game.out == 2
    with pytest.raises(GameFault, match="turns"):
        p.step()


def test_no_loop_runs_on_what_a_fault_left():
    body = "count = self.items[self.n + 5] % 50\nfor k in range(count):\n    for j in range(count):\n        self.out += k * j"
    p = play(build(updating(body, "items = [3, 40]\nout = 0"), EVERYWHERE))
    with pytest.raises(GameFault, match="index"):
        p.step()
    assert p.game.out == 0


def test_text_that_doubles_stops_at_its_limit():
    p = play(
        build(updating("text = str(self.n)\n" + "text += text\n" * 24 + "self.out = text", 'out = ""'), EVERYWHERE)
    )
    with pytest.raises(GameFault, match=r"1,?000"):
        p.step()
    assert p.game.out == ""
    assert max(len(str(value)) for value in kernel_values(p)) < 200_000


@pytest.mark.parametrize(
    "body",
    [
        "self.out = sorted((k * 37 + self.n) % 11 for k in range(70 + self.n))",
        "self.out = sorted(range(40 * self.n % 75), key=lambda k: k % 3, reverse=self.n > 3)",
        "a = [1, 2, 3]\ni = self.n - 2\nself.out = (a[:i] + [9] + a[i + 1 :])[min(i, 2)]",
        "self.out = max((k * self.n % 13 for k in range(self.n * 3 - 3)), default=-1)",
        "for k in range(self.n * 9):\n    if k * k > 50:\n        break\n    self.out = k",
    ],
)
def test_kernels_agree_with_cpython(body):
    assert_agrees(updating(body), without=EVERYWHERE)


@pytest.mark.parametrize("job", JOBS, ids=lambda path: path.stem)
def test_each_job_agrees_with_cpython(job):
    model, p = runpy.run_path(str(job))["game"], play(compiler.build(job))
    for _ in range(3):
        model.play_turn()
        p.press("Space")
        p.step()
        assert p.game.result == model.result
