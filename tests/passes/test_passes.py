"""Each pass, on printed IR: what it is given, and below the dashes what it makes of that."""

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.passes.copy_propagation import propagate_copies
from apl_sprites.compiler.passes.dead_code import eliminate_dead_code
from apl_sprites.compiler.passes.if_conversion import convert_branches
from tests.language.harness import game_of, indented
from tests.passes.printed import around, around_call, expected, paused_at, printed


def game(body, fields="", before=""):
    """A game whose update is `body`. A command makes `n` a field that can be any whole number."""
    stir = '@command("stir")\ndef stir(self):\n    self.n = self.n + 1 if self.out else self.n - 1'
    return game_of(f'name = "pass test"\nn = out = 0\n{fields}\n{stir}\ndef update(self):\n{indented(body)}', before)


def bugs(body, update="pass"):
    """A game with a pool of sprites whose update is `body`."""
    sprite = f"class Bug(Sprite):\n    pool = 4\n    age = 0\n    def update(self):\n{indented(body, 2)}"
    return game(update, "def start(self):\n    Bug.spawn()", sprite)


def propagated(body):
    return eliminate_dead_code(propagate_copies(body, Footprints()))


def test_state_machines_cut_a_script_at_its_yield():
    source = game("self.out += 1\nyield\nself.out = 0")
    assert around("state_machines", source, "Test_update:") == expected("""
        procedure Test_update:
            %out: int = out
            out: int = %out + 1
            yield 1
            out: int = 0
            block:
        ---
        procedure Test_update:
            try:
                if _place.update0 < 1:
                    block:
                        %out: int = out
                        out: int = %out + 1
                        _place.update0: int = 1
                        _wake.update0: int = clock + 1
                        %goto: int = 0
                        exit block
                else:
                    block:
                        out: int = 0
                        block:
                        _wake.update0: int = 0
                        %goto: int = 0
                        exit block
            rescue:
                _wake.update0: int = 0
    """)


def test_exits_move_what_follows_a_return_into_the_other_arm():
    source = game("if self.n:\n    return\nself.out = 1")
    assert around("exits", source) == expected("""
        procedure Test_step:
            try:
                block:
                    %n: int = n
                    if %n:
                        block:
                        exit block
                    else:
                        block:
                    out: int = 1
                    block:
        ---
        procedure Test_step:
            try:
                %left: bool = False
                %n: int = n
                if %n:
                    %left: bool = True
                else:
                    out: int = 1
    """)


def test_overflow_checks_guard_only_what_can_grow_so_large():
    source = game("self.out = self.n * 3\nself.big *= 3", "big = 1")
    assert around("overflow_checks", source) == expected("""
        procedure Test_step:
            try:
                %n: int = n
                out: int = %n * 3
                %big: int = big
                big: int = %big * 3
        ---
        procedure Test_step:
            try:
                %n: int = n
                out: int = %n * 3
                %big: int = big
                big: int = (%big * 3) if (Math.abs(%big * 3) < 9007199254740992) else fault
    """)


def test_dead_code_drops_an_unread_temporary_and_a_try_that_cannot_fault():
    source = game("k = self.n + 1\nself.out = 2")
    assert around_call(eliminate_dead_code, source) == expected("""
        procedure Test_step:
            try:
                %n: int = n
                %k: int = %n + 1
                out: int = 2
        ---
        procedure Test_step:
            out: int = 2
    """)


def test_if_conversion_makes_one_store_of_two():
    source = game("if self.n:\n    self.out = 1\nelse:\n    self.out = 2")
    assert around_call(convert_branches, source, eliminate_dead_code) == expected("""
        procedure Test_step:
            %n: int = n
            if %n:
                out: int = 1
            else:
                out: int = 2
        ---
        procedure Test_step:
            %n: int = n
            out: int = 1 if %n else 2
    """)


def test_copy_propagation_stops_at_a_store_to_what_the_value_reads():
    source = game("j = self.n + 1\nk = self.out\nself.out = j\nself.n = k")
    assert around_call(propagated, source, eliminate_dead_code) == expected("""
        procedure Test_step:
            %n: int = n
            %j: int = %n + 1
            %out: int = out
            out: int = %j
            n: int = %out
        ---
        procedure Test_step:
            %out: int = out
            out: int = n + 1
            n: int = %out
    """)


def test_copy_propagation_keeps_a_fault_ahead_of_a_store():
    source = game("k = 6 / self.n\nself.out = 1\nself.f = k", "f = 0.0")
    assert around_call(propagated, source, eliminate_dead_code) == expected("""
        procedure Test_step:
            try:
                %n: int = n
                %t: float = (6 / %n) if %n else fault
                out: int = 1
                f: float = %t
        ---
        procedure Test_step:
            try:
                %t: float = (6 / n) if n else fault
                out: int = 1
                f: float = %t
    """)


def test_ranges_drop_a_check_and_a_sign_correction():
    source = game("self.out = [4, 5, 6][abs(self.n) % 3]")
    assert around("range_propagation", source, without=["bounds_checks"]) == expected("""
        procedure Test_step:
            try:
                out: int = coalesce((4, 5, 6)[Math.abs(n) mod 3], fault)
        ---
        procedure Test_step:
            try:
                out: int = (4, 5, 6)[Math.abs(n) rem 3]
    """)


def test_condition_propagation_drops_a_repeated_test():
    source = game("if self.n:\n    self.out = 6 // self.n")
    assert around("condition_propagation", source, without=["bounds_checks"]) == expected("""
        procedure Test_step:
            try:
                if n:
                    out: int = Math.floor(6 / n) if n else fault
        ---
        procedure Test_step:
            try:
                if n:
                    out: int = Math.floor(6 / n)
    """)


def test_check_hoisting_makes_each_check_once():
    source = game("self.out = 6 // self.n\nself.f = 1 / self.n", "f = 0.0")
    assert around("check_hoisting", source) == expected("""
        procedure Test_step:
            try:
                out: int = Math.floor(6 / n) if n else fault
                f: float = (1 / n) if n else fault
        ---
        procedure Test_step:
            try:
                check None if n else fault
                out: int = Math.floor(6 / n)
                f: float = 1 / n
    """)


def test_lift_turns_a_step_into_bindings():
    source = bugs("self.age += 1")
    assert around("lift", source, "Test_steps:", "bindings") == expected("""
        procedure Test_steps:
            if length(inbox):
                call Test_dispatch()
            each Bug: Bug_step
        ---
        procedure Test_steps:
            if length(inbox):
                call Test_dispatch()
            trigger: int = clock
        bindings of Bug:
            going := watch(self.born) and ((watch(self.written)[0] < trigger) or (watch(self.written)[0] < watch(trigger)))
            age := (self.age + 1) if (watch(self.going) and watch(trigger)) else watch(self.written)[1]
    """)


def test_loop_lowering_makes_a_while_of_a_long_search():
    source = game("for k in range(99):\n    if k > self.n:\n        break\n    self.out += 1")
    assert around("loop_lowering", source, without=["kernels"]) == expected("""
        procedure Test_step:
            try:
                %left: bool = False
                for %index in range(99) until %left:
                    if %index > n:
                        %left: bool = True
                    else:
                        out: int = out + 1
        ---
        procedure Test_step:
            try:
                %left: bool = False
                %turn: int = 0
                while (not %left) and (%turn < 99), after:
                do:
                    %index: int = %turn
                    %turn: int = %turn + 1
                    if %index > n:
                        %left: bool = True
                    else:
                        out: int = out + 1
    """)


def test_unwinding_guards_what_follows_a_check():
    source = game("self.out = 6 // self.n\nself.n = 1")
    assert around("unwinding", source, "Test_step:", "recover:") == expected("""
        procedure Test_step:
            try:
                check None if n else fault
                out: int = Math.floor(6 / n)
                n: int = 1
        ---
        procedure Test_step:
            raised: int | None = None if n else fault
            if not raised:
                out: int = Math.floor(6 / n)
            if not raised:
                n: int = 1
            call recover()
        procedure recover:
            if raised:
                first fault: int = first fault if first fault else raised
                raised: int | None = None
    """)


def test_common_subexpressions_name_a_repeated_part():
    source = game("self.f = " + " + ".join(["math.sin(self.n / 7 + 1)"] * 4), "f = 0.0")
    assert around("common_subexpressions", source) == expected("""
        procedure Test_step:
            f: float = ((Math.sin((n / 7) + 1) + Math.sin((n / 7) + 1)) + Math.sin((n / 7) + 1)) + Math.sin((n / 7) + 1)
        ---
        procedure Test_step:
            %part: float = Math.sin((n / 7) + 1)
            f: float = ((%part + %part) + %part) + %part
    """)


def test_snapshots_copy_what_an_earlier_sprite_may_have_changed():
    before, after = around("snapshots", bugs("self.age = Bug.first().age + 1"), "Bug_step:", "Bug_snapshot:")
    assert "old age" not in before
    assert after.startswith("procedure Bug_snapshot:\n    self.old age: int = self.age\nprocedure Bug_step:")
    assert "old age" in after.partition("Bug_step:")[2]


def test_fusing_gives_an_update_and_a_move_one_trigger():
    source = bugs("self.age += 1\nself.vx = self.age")
    apart, fused = (around("lift", source, "Test_steps:", without=each)[1] for each in (["fuse"], []))
    assert (apart.count("trigger: int = clock"), fused.count("trigger: int = clock")) == (2, 1)


def test_a_step_that_can_fault_is_still_lifted():
    _, after = around("lift", bugs("self.age += 1\nself.x = 6 / (self.age - 3)"), "bindings")
    assert "age := " in after
    assert "bail := " in after


def test_a_game_that_cannot_fault_has_no_unwinding():
    program, passes = paused_at(game("self.out = self.n % 7"), "unwinding")
    next(passes)
    assert "raised" not in printed(program, "")
