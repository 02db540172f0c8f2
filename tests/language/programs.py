"""Random, well-typed programs. Numbers are kept small, so that doubles hold them as Python does."""

import random
import re

from tests.language.harness import game_of, indented, updating

PRELUDE = """
class Way(Enum):
    UP = 1
    LEFT = 2
    DOWN = 5

class Point(NamedTuple):
    x: int
    y: int

    def far(self):
        return abs(self.x) + abs(self.y)

TABLE = [3, -1, 4, 1, -5, 9, 2]
ROWS = ((1, 2, 3), (4, -5, 6))
STEPS = {Way.UP: (0, -1), Way.LEFT: (-1, 0), Way.DOWN: (0, 1)}
WORDS = {"a": 1, "bc": -2, "": 7}

def clamp(value, low=-50, high=50):
    if value < low:
        return low
    return high if value > high else value
"""

# A capital in angle brackets stands for an expression: Int, Float, Bool, Str, List, Tuple or Enum.
LEAVES = {
    "I": ["0", "1", "2", "3", "7", "(-1)", "(-4)", "12"],
    "F": ["0.5", "(-1.25)", "2.0", "0.1", "3.75"],
    "B": ["True", "False"],
    "S": ['""', '"a"', '"bc"', '"A b"', '"${1}"', '"it\'s"', '" 12"'],
    "L": ["[]", "[1, 2]", "[5, -3, 5, 0]", "TABLE[:]"],
    "T": ["(0, 1)", "(2, -3)"],
    "E": ["Way.UP", "Way.LEFT", "Way.DOWN"],
}
FORMS = {
    "I": """
        (<I> + <I>); (<I> - <I>); (<I> * <I>); (<I> // (<I> or 2)); (<I> % (<I> or -3)); (<I> // 3); (<I> % 5)
        (<I> % -4); (-<I>); (+<B>); (~<I>); (<I> % 9) ** 2; (2 ** (<I> % 5)); (<I> << 2); (<I> >> (<I> % 3))
        (<I> & 13); (<I> | 6); (<I> ^ 5); (<B> + <B>); (<B> * <I>); (<I> and <I>); (<I> or <I>); abs(<I>)
        min(<I>, <I>); max(<I>, <I>, <I>); int(<F>); round(<F>); round(<I> / 2); round(<I>, -1); int(<B>)
        math.floor(<F>); math.ceil(<F>); math.trunc(<F>); divmod(<I>, 4)[<B>]; clamp(<I>); clamp(<I>, high=3)
        len(<S>); len(<L>); sum(<L>); min(<L>, default=<I>); max(<L> + [<I>], key=abs); <L>.count(<I>)
        (<L> + [<I>])[0]; ([<I>] + <L>)[-1]; TABLE[<I> % 7]; TABLE[<I> % 7 - 7]; ROWS[<B>][<I> % 3]; <T>[0]
        <T>[<B>]; <E>.value; WORDS.get(<S>, <I>); sum(v * <I> for v in <L> if <B>); Point(*<T>).far()
        Point(<I>, y=<I>).y; next((v for v in <L> if v > <I>), <I>); len(range(<I> % 9, <I> % 9, 2))
        math.gcd(<I>, <I>); int(str(<I>)); sum(a * b for a, b in zip(<L>, <L>)); (lambda v, w=2: v * w)(<I>)
        sum(k * v for k, v in enumerate(<L>, 1)); sum(range(<I> % 6)); self.grid.get(<I> % 5 - 1, <I> % 3)
        (<I> & <I>); (<I> ^ <I>); <S>.find(<S>); <S>.count(<S>); len(set(<L>) | {<I>}); self.book.get(<I> % 4, <I>)
        sum(self.book.values()); len(self.rows[<I> % len(self.rows)]); sum(map(sum, self.rows)); Counter(<L>)[<I>]
        self.grid.count(<I>); self.grid[<I> % 3, <I> % 2]
    """,
    "F": """
        (<F> + <F>); (<F> - <I>); (<F> * <F>); (<I> / 4); (<F> / (<I> or 8)); (<F> % 1.5); (<F> % -2); (<F> // 0.5)
        (<I> // 0.3); (-<F>); abs(<F>); float(<I>); min(<F>, <F>); round(<F>, 1); math.sqrt(abs(<F>))
        math.fmod(<F>, 2); math.fabs(<I>); round(math.sin(<F>), 3); round(math.hypot(<F>, <I>), 2)
        round(math.atan2(<F> + 99, <I>), 2); math.radians(<I>); round(math.log(abs(<F>) + 1), 2); (<F> or <F>)
    """,
    "B": """
        (<I> < <I>); (<I> <= <F>); (<F> > <F>); (<I> >= <I>); (<I> == <I>); (<I> != <B>); (<I> < <I> <= <I>)
        (not <I>); (not <S>); bool(<L>); bool(<F>); (<B> and <B>); (<B> or <B>); (<B> ^ <B>); (<B> & <B>); (<B> | <B>)
        (<I> in <L>); (<I> not in (1, 2, <I>)); (<I> in range(2, 8)); (<I> in TABLE); (<S> == <S>); (<S> < <S>)
        (<S> in <S>); (<S> in WORDS); <S>.startswith(<S>); <S>.endswith(<S>); (<L> == <L>); (<T> == <T>); (<T> < <T>)
        (<T> in [<T>, (0, 1)]); (<E> is <E>); (<E> != <E>); (<E> in (Way.UP, Way.DOWN)); any(v > <I> for v in <L>)
        all(<L>); (self.maybe is None); (self.maybe == <I>); (<I> in self.grid)
    """,
    "S": """
        (<S> + <S>); (<S> * (<I> % 3)); str(<I>); str(<B>); str(<T>); <S>[<I> % 4 :]; <S>[: <I> % 7 - 3]; <S>[::-1]
        (<S> + "z")[0]; ("z" + <S>)[-1]; <S>.upper(); <S>.lower(); <S>.zfill(4); <E>.name; format(<I>, "04d")
        format(<I>, "+"); format(<I> * 997, ","); format(<F> + 60, ".2f"); format(abs(<F>), "7.1f"); format(<S>, "*^7")
        format(abs(<F>), ".0%"); format(<I>, "<4"); "{}:{:>3}".format(<S>, <I>); "-".join(str(v) for v in <L>)
        <S>.strip(); <S>.replace(<S>, <S>); <S>.title(); <S>.center(<I> % 7); <S>.split("b")[0]; str(<L>)
        f"{self.a}/{self.maybe}"; f"{self.b:03}{self.way}"
    """,
    "L": """
        [<I>, <I>]; (<L> + <L>); <L>[1:]; <L>[<I> % 5 - 2 : <I> % 5]; <L>[::-1]; <L>[::2]; sorted(<L>); list(<T>)
        sorted(<L>, key=lambda v: v % 3, reverse=<B>); [v + <I> for v in <L>]; [v for v in <L> if v % 2]
        list(range(<I> % 4)); list(reversed(<L>)); ([<I>] * (<I> % 3)); [*<L>, <I>]; list(map(abs, <L>))
        [v * w for v in range(2) for w in <L>]; list(filter(None, <L>)); list(self.book)
        self.rows[<I> % len(self.rows)][:]
        <L>[<I> % 5 : <I> % 5 - 3 : <I> % 4 - 2 or 2]
    """,
    "T": "(<I>, <I>); divmod(<I>, 3); STEPS[<E>]; <T>[::-1]; max(<T>, <T>)",
    "E": "Way((1, 2, 5)[<I> % 3]); list(Way)[<I> % 3]; Way[<E>.name]",
}
CHANGES = """
    if len(@) < 9: @.append(<I> % 50); if @: @.pop(); if @: self.a = @.pop(0); if len(@) < 9: @.insert(<I>, <I> % 9)
    if @: @[<I> % len(@)] = <I> % 99; if @: @[-1] += 1; @.sort(); @.reverse(); if 5 in @: @.remove(5); del @[3:]
    if len(@) < 6: @.extend(v % 9 for v in <L>[:2]); @[1:3] = [<I> % 9]; if len(@) > 1: @[0], @[1] = @[1], @[0]
    if len(@) > 4: @.clear(); self.grid[<I> % 3, <I> % 2] = <I> % 9; self.maybe = <I> % 9 if <B> else None
    self.book[<I> % 4] = <I> % 9; self.book.pop(<I> % 4, None); self.rows[<I> % len(self.rows)] = @[:4]
    if len(self.rows) < 4: self.rows.insert(<I>, [<I> % 9]); if len(self.rows) > 1: self.rows.pop(<B>)
    for row in self.rows: row[1:] = [<I> % 9]; (row := self.rows[-1])[:1] = [<I> % 9]
"""
FAULTS = """
    self.a = TABLE[# % 9]; self.b = 50 // (# % 4); self.c = ROWS[# % 3][# % 4] if <B> else 1; assert # % 4
    self.p = <B> and TABLE[# % 9] > 0; self.a, self.b = 1, 9 % (# % 3); if # % 4 == 0: raise ValueError
    if TABLE[# % 9] > 2: self.c = self.n; self.a = self.book[# % 3] + len(<L>); self.items[# % 3] = len(<L>)
"""
KEPT_SMALL = {"I": "<I> % 201 - 100", "F": "clamp(<F>, -50.0, 50.0)", "S": "<S>[:8]", "L": "[v % 50 for v in <L>[:6]]"}
KEPT_SMALL["T"] = "(<I> % 9, clamp(<T>[1]))"
FIELDS = {"a": "I", "b": "I", "c": "I", "f": "F", "p": "B", "s": "S", "items": "L", "pair": "T", "way": "E"}
STORES = "n = 0\nmaybe = None\ngrid = Grid(3, 2)\nfield = Grid(6, 3, 2)\nbook = {1: 5}\nrows = [[1, 2], [3]]"
COMPOUND = ("if", "if", "for", "for", "while", "match", "scan")


def _options(text):
    return [form.strip() for form in re.split(r"[;\n]", text) if form.strip()]


class Writer:
    """With `kinds`, only those types are used: numbers alone are what gets lifted into bindings."""

    def __init__(self, seed, kinds="IFBSLTE", yields=False, faults=False):
        self.random, self.kinds, self.yields, self.faults = random.Random(seed), kinds, yields, faults
        self.names = {f"self.{name}": kind for name, kind in FIELDS.items() if kind in kinds}
        self.fixed, self.helpers, self.count = {}, [], 0
        self.result = ""

    def usable(self, text):
        return [form for form in _options(text) if set(re.findall(r"<(\w)>", form)) <= set(self.kinds)]

    def fill(self, form, depth=2):
        return re.sub(r"<(\w)>", lambda hole: self.expression(hole[1], depth), form)

    def expression(self, kind, depth):
        roll = self.random.random()
        if depth <= 0 or roll < 0.2:
            names = [name for name, each in (self.names | self.fixed).items() if each == kind]
            return self.random.choice(names if names and self.random.random() < 0.75 else LEAVES[kind])
        if roll < 0.27:
            return self.fill(f"(<{kind}> if <B> else <{kind}>)", depth - 1)
        if roll < 0.35 and kind == "I" and self.helpers:
            return self.fill(f"self.{self.random.choice(self.helpers)}(<I> % 20)", depth - 1)
        return self.fill(self.random.choice(self.usable(FORMS[kind])), depth - 1)

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def value(self, kind):
        return self.fill(KEPT_SMALL.get(kind, f"<{kind}>"))

    def block(self, length, depth, in_loop=False, **fixed):
        outer = dict(self.names), dict(self.fixed)
        self.fixed |= fixed
        lines = [self.statement(depth, in_loop) for _ in range(self.random.randint(1, length))]
        self.names, self.fixed = outer
        return indented("\n".join(lines))

    def statement(self, depth, in_loop):
        choose = self.random.choice
        simple = ["assign"] * 4 + ["local", "augment", "swap", "leave"] + ["change"] * 2 * ("L" in self.kinds)
        simple += ["fault"] * 5 * self.faults
        whole = [name for name, kind in self.names.items() if kind == "I"]
        match choose([*simple, *COMPOUND * (depth > 0), *["yield"] * 4 * bool(self.yields)]):
            case "assign":
                name = choose(list(self.names))
                return f"{name} = {self.value(self.names[name])}"
            case "local":
                name, kind = self.fresh(), choose(self.kinds)
                line = f"{name} = {self.value(kind)}"
                self.names[name] = kind
                return line
            case "augment":
                return self.fill(f"{choose(whole)} {choose(['+=', '-=', '//=', '%='])} <I> % 7 + 1")
            case "swap":
                one, other = choose(whole), choose(whole)
                return f"{one}, {other} = {other}, ({one} + {choose(whole)}) % 99"
            case "leave":
                way = choose(["break", "continue"] * 2 * in_loop + [f"return {self.result}"])
                return self.fill(f"if <B>:\n    {way}")
            case "fault":
                return self.fill(choose(self.usable(FAULTS)).replace("#", "(<I> + self.n)"), 1)
            case "change":
                items = choose([name for name, kind in self.names.items() if kind == "L"])
                return self.fill(choose(self.usable(CHANGES)).replace("@", items), 1)
            case "yield":
                scripts = ["self.c = yield from self.script(<I> % 3)"] * (self.yields == "from")
                return self.fill(choose(["yield", "yield", "yield wait(0.1)", "yield wait(<I> % 3 / 20)", *scripts]), 1)
            case compound:
                return self.compound(compound, depth - 1, in_loop)

    def compound(self, kind, depth, in_loop):
        choose, name = self.random.choice, self.fresh()

        def otherwise(*heads):
            return "".join(f"\n{self.fill(head)}:\n{self.block(2, depth, in_loop)}" for head in heads)

        if kind == "if":
            number = choose([each for each, kind in (self.names | self.fixed).items() if kind == "I"])
            head = self.fill(f"if {choose([f'<{choose(self.kinds)}>', '<B>', f'0 <= {number} < 5'])}:\n")
            return head + self.block(3, depth, in_loop) + otherwise(*choose([[], ["else"], ["elif <B>", "else"]]))
        if kind == "match":
            cases = {
                "<I> % 4": ["case 0", "case 1 | 2 if <B>", "case _"],
                "<E>": ["case Way.UP", "case Way.LEFT | Way.DOWN"],
                "<T>": ["case (0, _)", f"case (_, {name}) if {name} > 0"],
                "<S>": ['case "a"', 'case ""', "case _"],
            }
            subject = choose(self.usable("\n".join(cases)))
            return self.fill(f"match {subject}:\n") + indented(otherwise(*cases[subject]))
        if kind == "scan":
            near = f"self.field.get({name} % 6 + 1, {name} // 6) == self.field.get({name} % 6, {name} // 6 - 1)"
            test = self.fill(f"self.field[{name} % 6, {name} // 6] > <I> % 3 and {near}", 1)
            change = self.fill(f"self.field[<I> % 6, {name} // 6] = <I> % 4", 1)
            body = indented(f"if {test}:\n    {change}\n{self.block(1, 0, True, **{name: 'I'})}")
            return f"self.field[self.n % 6, 1] = 3\nfor {name} in range(18):\n{body}"
        if kind == "for":
            over = "range(3); range(<I> % 5); range(<I> % 7, 0, -2); (<I> % 9, 2); TABLE; <L>[:4]; range(1, 6)"
            head = self.fill(f"for {name} in {choose(self.usable(over))}:\n", 1)
        else:
            head = self.fill(f"{name} = 0\nwhile {name} < <I> % 5:\n    {name} += 1\n", 1)
        return head + self.block(3, depth, True, **{name: "I"}) + otherwise(*choose([[], [], ["else"]]))

    def scan(self):
        """A loop that tests every cell of one grid and seldom changes another."""
        near = "self.field.get(k % 6 + 1, k // 6) == self.field.get(k % 6, k // 6 - 1)"
        test = f"self.field.get(k % 6, k // 6) > self.n % {self.random.randint(2, 4)} and {near}"
        change = self.fill("self.grid[k % 3, <I> % 2] = (k + <I>) % 9", 1)
        declared = [f"{name} = {self.random.choice(LEAVES[kind])}" for name, kind in FIELDS.items()]
        lines = ["self.n += 1", "self.field[self.n % 6, 1] = self.n % 4", "for k in range(18):"]
        lines.append(indented(f"if {test}:\n    self.c += k\n    {change}"))
        return "\n".join([STORES, *declared, "def update(self):", indented("\n".join(lines))])

    def method(self, name, length, depth, yields=False):
        """One that takes a number and returns one."""
        outer = self.yields
        self.yields, self.result = yields, "<I> % 30"
        body = self.block(length, depth, given="I")
        self.yields, self.result = outer, ""
        return f"def {name}(self, given):\n{body}\n" + "    yield\n" * yields + self.fill("    return <I> % 30\n")

    def members(self):
        lines = [STORES]
        lines += [f"{name} = {self.random.choice(LEAVES[kind])}" for name, kind in FIELDS.items()]
        self.fixed["self.n"] = "I"
        lines.append(self.method("helper", 2, 1))
        self.helpers.append("helper")
        if self.yields:
            lines.append(self.method("script", 2, 1, yields=True))
            self.yields = "from"
            lines.append(f"def start(self):\n    while True:\n{indented(self.block(5, 2), 2)}\n        yield")
            lines[-1] = re.sub(r"return $", "self.b += 1", lines[-1], flags=re.M)
        body = "" if self.yields else self.block(6, 2)
        return "\n".join([*lines, f"def update(self):\n    self.n += 1\n{body}"])

    def expressions(self):
        kinds = [self.random.choice(self.kinds) for _ in range(8)]
        self.fixed["self.n"] = "I"
        lines = [f"{name} = {self.value(kind)}" for name, kind in self.names.items()]
        lines += [f"self.out{number} = {self.expression(kind, 3)}" for number, kind in enumerate(kinds)]
        declared = [f"{name} = {self.random.choice(LEAVES[kind])}" for name, kind in FIELDS.items()]
        lines = ["self.n += 1", "self.a, self.maybe = self.n * 7 % 11 - 5, self.n % 3 or None", *lines]
        return "\n".join([STORES, *declared, "def update(self):", indented("\n".join(lines))])


def in_game(members):
    return game_of(members, PRELUDE)


def in_sprites(members):
    sprite = f"class Bug(Sprite):\n    pool = 4\n{indented(members)}"
    start = "def start(self):\n    for k in range(3):\n        Bug.spawn(a=k * 5 - 3, n=k)\n        yield"
    return game_of(start, f"{PRELUDE}\n{sprite}")


def society(seed):
    """Two classes that read and write the game and each other, and the fields of others that each only reads."""
    writer = Writer(seed, "IB")
    choose = writer.random.choice
    classes, snapshots = [], {}
    for name in ("Ant", "Bee"):
        own, shared = name[0].lower(), ["game.u", "game.w", "Ant.first().a1", "Bee.first().b1"]
        written = writer.random.sample(shared, choose([0, 0, 1, 2]))
        writer.names = {f"self.{own}1": "I", f"self.{own}2": "I"}
        writer.fixed = dict.fromkeys([*shared, "sum(o.a2 for o in Ant.all())", "max(o.b1 for o in Bee.all())"], "I")
        lines = [
            writer.fill(f"if (game.n + self.k) % {choose([2, 3])}:\n    {each} += <I> % 9 + 1") for each in written
        ]
        lines.insert(choose(range(len(lines) + 1)), "if self.k >= 0:\n" + writer.block(4, 1).replace("return ", "pass"))
        body = re.sub(r"self\.(grid|field|n|maybe|book|rows)\b", r"game.\1", "\n".join(lines))
        classes.append(f"class {name}(Sprite):\n    pool = 3\n    k = {own}1 = {own}2 = 1\n    def update(self):")
        classes.append(indented(body, 2))
        snapshots[name] = {"u", "w", "a1", "a2", "b1"} - {each.rpartition(".")[2] for each in written}
    members = """
        u = w = 0
        def start(self):
            for k in range(3):
                Ant.spawn(k=k, a1=k * 3)
                Bee.spawn(k=k, b2=-k)
        def update(self):
            self.n += 1
            self.u = self.u % 17 + 1
    """
    return game_of(f"{STORES}\n{indented(members, 0)}", "\n".join([PRELUDE, *classes])), snapshots


def ill_typed(seed):
    """One form, with anything at all in its holes."""
    choose = random.Random(seed).choice
    anything = _options("""
        self.n; self.n; self.n / 2; str(self.n); "a"; None; self.maybe; self.rows; self.book; self.grid; [self.n]; []
        (self.n, "a"); Way.UP; Way(self.n); self; Test; self.update; abs; {self.n}; {}; range(self.n); Point(1, self.n)
        (v for v in TABLE); (lambda: 1); math; wait(1); Bug.first(); Bug.all(); Bug; 2; 0.5; self.n > 1; TABLE; WORDS
    """)
    forms = [f"self.out = {form}" for text in FORMS.values() for form in _options(text)] + _options(CHANGES) * 2
    line = re.sub(r"<\w>|@", lambda _: f"({choose(anything)})", choose(forms))
    stores = STORES.replace("n = 0", "a = b = way = 0")
    return updating(f"self.maybe = self.n % 2 or None\n{line}", stores, f"{PRELUDE}\nclass Bug(Sprite):\n    pass")
