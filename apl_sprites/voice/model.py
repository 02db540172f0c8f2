"""One locale's interaction model, and the route from each of its intents to the game."""

import itertools
import json
import re
import string
from collections import defaultdict
from collections.abc import Container, Iterable

from apl_sprites.alexa.program import RESERVED, SAID, Hearing, Route
from apl_sprites.bundle import Asking, Skill
from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.speech import CHOICE, NUMBER, WHOLE_NUMBER
from apl_sprites.errors import BuildError, Where
from apl_sprites.voice.answering import built_in_intents, choice_values
from apl_sprites.voice.claims import Claim, claims_of, route_of
from apl_sprites.voice.language import language_of
from apl_sprites.voice.names import invocation_name
from apl_sprites.voice.phrases import Blank, parse

FALLBACK = "AMAZON.FallbackIntent"
ALWAYS = (*RESERVED, "AMAZON.PauseIntent", "AMAZON.ResumeIntent", "AMAZON.StartOverIntent", FALLBACK)
WHEN_ASKING = ("AMAZON.YesIntent", "AMAZON.NoIntent", "AMAZON.RepeatIntent")
MAX_INTENTS = 250


class Model:
    """Making one checks the game's name and phrases.

    Phrases that mean the same share an intent. A sentence that two different phrases can both make, or that Alexa
    hears as a built-in intent, is routed by itself, with its slots' values fixed.
    """

    def __init__(self, skill: Skill, locale: str) -> None:
        self.locale, self.language = locale, language_of(locale)
        self.name = invocation_name(skill, locale)
        self.routes: dict[str, Route] = {}
        self._samples: dict[str, list[str]] = {name: [*self.language.built_in.get(name, ())] for name in ALWAYS}
        self._types: dict[frozenset[str], str] = {frozenset(): NUMBER}
        self._slots: dict[tuple[str, int], str] = {}
        self._intents: dict[str, str] = {}
        self._built_in = built_in_intents(locale)
        asking = skill.get("asking")
        self._choices = choice_values(asking, locale) if asking else []
        self._known = {*self._choices}
        self._heard: dict[str, list[Claim]] = defaultdict(list)
        self._add_claims(list(claims_of(skill, locale)))
        self.hearing = self._add_answers(asking) if asking else None
        if len(self._samples) > MAX_INTENTS:
            cause = f"the phrases in {locale} need {len(self._samples)} intents, and the limit is {MAX_INTENTS}"
            raise BuildError(Where(skill["name_file"]), cause, "Join similar commands into one with a slot.")

    def add_intent(self, name: str, phrases: Iterable[str], where: Where) -> None:
        """Add an intent that the user's own ASK handler answers."""
        if name in self.routes:
            cause = f'the intent "{name}" is already made for a command or a question of the game'
            remedy = "The game's intents are named after its methods. Rename the method, or this intent."
            raise BuildError(where, cause, remedy)
        if not re.fullmatch(r"(AMAZON\.)?[A-Za-z][A-Za-z_]*", name):
            raise BuildError(where, f'an intent cannot be named "{name}"', "Give it a new name, in letters only.")
        self._samples.setdefault(name, [*self.language.built_in.get(name, ())])
        for typed in phrases:
            if "{" in typed:
                cause = f'the phrase "{typed}" of {name} has a slot, and INTENTS takes none'
                remedy = "Add the slot and its sample to the packaged interaction model, which keeps your edits."
                raise BuildError(where, cause, remedy)
            sample = parse(typed, (), self.locale, where).example("")
            key = self.language.key(sample)
            taken = (other for other, samples in self._samples.items() if key in map(self.language.key, samples))
            owner = self._heard[key][0].name if key in self._heard else self._built_in.get(key) or next(taken, name)
            if owner != name:
                raise BuildError(where, f'the phrase "{typed}" is taken by {owner}', f"Give {name} another.")
            self._add_sample(name, sample)
            if self.hearing:
                self.hearing["intents"][sample.replace(" ", "")] = name

    def json(self) -> Json:
        kinds = {slot: kind for (kind, _), slot in self._slots.items()}
        intents: list[Json] = []
        used: set[str] = set()
        for name, samples in self._samples.items():
            slots = {slot: kinds[slot] for sample in samples for slot in re.findall(r"\{(\w+)\}", sample)}
            listed = [{"name": slot, "type": kind} for slot, kind in slots.items()]
            intents.append({"name": name, "samples": samples} | ({"slots": listed} if listed else {}))
            used.update(slots.values())
        types = [
            {"name": name, "values": [{"name": {"value": word}} for word in sorted(words)]}
            for words, name in self._types.items()
            if words and name in used
        ]
        if CHOICE in used:
            types.append({"name": CHOICE, "values": [{"name": {"value": word}} for word in self._choices]})
        if not self._intents and all(name.startswith("AMAZON.") for name in self._samples):
            # Amazon builds no model without a custom intent. This one has no route, so it gets the hint.
            intents.append({"name": "HintIntent", "samples": [self.language.lines["hint_phrase"]]})
        languages = {"invocationName": self.name, "intents": intents, "types": types}
        return {"interactionModel": {"languageModel": languages}}

    def _add_answers(self, asking: Asking) -> Hearing:
        """Add an intent for each type of answer. The choices' is always there, since it takes unexpected words too."""
        key, samples = self.language.key, self._samples
        for intent in WHEN_ASKING:
            samples.setdefault(intent, [*self.language.built_in[intent]])
        kinds = [CHOICE, *(NUMBER if each == WHOLE_NUMBER else each for each in asking["expects"])]
        taken, answers = {key(sample) for own in samples.values() for sample in own}, {}
        shapes = {re.sub(r"\{\w+\}", "{}", sample) for sample in taken}
        for kind in dict.fromkeys(kinds):
            stem = "".join(re.findall("[A-Za-z]", kind.removeprefix("AMAZON.").removeprefix("Asked")))
            slot = self._slots.setdefault((kind, 0), _unused(stem.lower(), self._slots.values()))
            carriers = self.language.carriers + self.language.name_carriers * ("firstname" in stem.lower())
            if kind == CHOICE:  # These would compete with a command such as "go {way}".
                carriers += [each for each in self.language.choice_carriers if key(each) not in shapes]
            own = [sample for each in carriers if key(sample := each.format(f"{{{slot}}}")) not in taken]
            answers[kind] = _unused(f"Asked{stem.title()}Intent", samples)
            samples[answers[kind]] = own
        intents = dict(self._built_in)
        for sentence, claims in self._heard.items():
            if not sentence.startswith("AMAZON.") and not claims[0].phrase.blanks:
                intents[sentence] = SAID + sentence
                self.routes[intents[sentence]] = route_of(claims, [])
        return Hearing(
            answers=answers,
            samples=self.language.built_in
            | {name: own[1:] for name, own in self.language.near.items()}
            | {name: own for name, own in samples.items() if own},
            types={slot: kind for (kind, _), slot in self._slots.items()},
            intents={sentence.replace(" ", ""): intent for sentence, intent in intents.items()},
            small_words=self.language.small_words,
            fillers=self.language.fillers,
            negations=self.language.negations,
            spaced=self.language.spaced,
        )

    def _add_claims(self, claims: list[Claim]) -> None:
        alike: dict[str, list[Claim]] = defaultdict(list)
        for claim in claims:
            alike[self.language.key(self._sample(claim)[0])].append(claim)
        makers: dict[str, set[str]] = defaultdict(set)
        for template, group in alike.items():
            for claim in group:
                for sentence in claim.spelt_out():
                    makers[self._hear(sentence)].add(template)
        apart = {key for key, templates in makers.items() if len(templates) > 1 or key.startswith("AMAZON.")}
        needed = {template for key, templates in makers.items() if key not in apart for template in templates}
        for template, group in alike.items():
            if template in needed:
                self._add_route(group)
        for key, group in self._heard.items():
            if key in apart:
                self._add_route(group, key if key.startswith("AMAZON.") else None)
        for intent, phrases in self.language.near.items():
            nearby = [self._heard[key] for key in map(self.language.key, phrases) if key in self._heard]
            if nearby and intent not in self.routes:
                self.routes[intent], self._samples[intent] = route_of(nearby[0], []), []

    def _hear(self, sentence: Claim) -> str:
        """Note a claim on a sentence. Returns what it is heard as: a built-in intent, or the sentence itself."""
        said = sentence.phrase.example("{number}")
        key = self._built_in.get(self.language.key(said), self.language.key(said))
        if key in RESERVED:
            cause = f'a game cannot have the phrase "{said}": it always {RESERVED[key]}'
            raise BuildError(sentence.where, cause, 'Choose another, such as "stay" for "stop" or "hint" for "help".')
        for earlier in self._heard[key]:
            sentence.check_against(earlier, said)
        self._heard[key].append(sentence)
        return key

    def _add_route(self, claims: list[Claim], intent: str | None = None) -> None:
        sample, slots = self._sample(claims[0])
        route = route_of(claims, slots)
        if intent is None:
            stem = "".join(word.title() for word in re.findall("[A-Za-z]+", claims[0].name.rpartition(".")[2]))
            # Alexa does not say which of an intent's phrases she heard, so one that is a choice has its own.
            meaning = json.dumps([route, sample in self._known and sample])
            intent = self._intents.setdefault(meaning, _unused(f"{stem or 'Game'}Intent", self._samples))
        self.routes[intent] = route
        self._samples.setdefault(intent, [*self.language.built_in.get(intent, ())])
        self._add_sample(intent, sample)

    def _add_sample(self, intent: str, sample: str) -> None:
        if sample not in self._samples[intent]:
            self._samples[intent].append(sample)

    def _sample(self, claim: Claim) -> tuple[str, list[str]]:
        """The phrase as a sample utterance, and its slots. A slot's name must have one type in the whole model."""
        pieces, slots = [], []
        seen: list[str] = []
        for part in claim.phrase.parts:
            if isinstance(part, Blank):
                stem = "".join(re.findall("[a-z]", part.name.lower())) or "word"
                unused = _unused(f"{stem}Words", self._types.values())
                kind = part.type or self._types.setdefault(frozenset(part.words), unused)
                name = _unused("number" if kind == NUMBER else stem, self._slots.values())
                slots.append(self._slots.setdefault((kind, seen.count(kind)), name))
                seen.append(kind)
            pieces.append(part if isinstance(part, str) else f"{{{slots[-1]}}}")
        return " ".join(pieces), slots


def _unused(name: str, taken: Container[str]) -> str:
    """Amazon's names take no digits, so a letter or more tells them apart."""
    letters = (itertools.product(string.ascii_lowercase, repeat=length) for length in itertools.count(1))
    others = (f"{name}_{''.join(suffix)}" for suffix in itertools.chain.from_iterable(letters))
    return next(option for option in itertools.chain([name], others) if option not in taken)
