"""The training data, and the batches that are drawn from it."""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parent / "data"
JOINERS = [" and ", " and then ", ", also ", ". ", ". Also, ", ", then ", "; "]
# The phrasebook does not group its operations, but keeps related ones together.
PHRASEBOOK_GROUP = 8


@dataclass
class Operation:
    service: str | None
    group: str
    name: str
    description: str
    english: list[str]
    foreign: list[str]


@dataclass
class Message:
    """One or more requests run together. Each part is (text, the place of its operation in the batch)."""

    parts: list[tuple[str, int]]


def in_words(identifier: str) -> str:
    """As `inWords` in src/search/terms.ts."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", identifier)
    return re.sub(r"[\W_]+", " ", spaced).strip()


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read_operations(multilingual: bool, files: list[str] | None) -> list[Operation]:
    operations = []
    for path in sorted(DATA.glob("*.jsonl")):
        if files and path.stem not in files:
            continue
        for at, row in enumerate(read_lines(path)):
            requests = row["requests"]
            foreign = [text for language, texts in requests.items() if language != "en" for text in texts]
            # An operation that is described in another language has most of its requests in that one.
            is_english = all(len(texts) <= 2 for language, texts in requests.items() if language != "en")
            if multilingual or (is_english and "en" in requests):
                service = row.get("service")
                group = f"{path.stem} {service or at // PHRASEBOOK_GROUP}"
                english = requests.get("en", [])
                operations.append(
                    Operation(service, group, row["name"], row["description"], english, foreign * multilingual)
                )
    return operations


def read_small_talk(multilingual: bool) -> list[str]:
    by_language = json.loads((DATA / "small-talk.json").read_text(encoding="utf-8"))
    return [text for language, texts in by_language.items() if multilingual or language == "en" for text in texts]


def summary_of(operation: Operation) -> str:
    return f"{in_words(operation.name)}: {operation.description}"


def varied_summary_of(operation: Operation, chance: random.Random) -> str:
    """The router embeds a name alone as well, and an MCP tool's name begins with its server's."""
    prefix = f"{operation.service} " if operation.service and chance.random() < 0.4 else ""
    name = in_words(prefix + operation.name)
    return chance.choices([f"{name}: {operation.description}", name, operation.description], [75, 17, 8])[0]


class Sampler:
    """Draws operations in whole groups, so that each request meets its operation's look-alikes."""

    def __init__(self, operations: list[Operation], chance: random.Random, by_group: bool):
        self.operations = operations
        self.chance = chance
        groups: dict[object, list[int]] = {}
        for index, operation in enumerate(operations):
            groups.setdefault(operation.group if by_group else index, []).append(index)
        self.groups = list(groups.values())
        self.is_multilingual = any(operation.foreign for operation in operations)
        self.waiting: list[int] = []
        self.decks: dict[tuple[int, bool], list[str]] = {}

    def next_operations(self, count: int) -> list[int]:
        if len(self.waiting) < count:
            self.chance.shuffle(self.groups)
            self.waiting = [index for group in self.groups for index in group]
        drawn, self.waiting = self.waiting[:count], self.waiting[count:]
        return drawn

    def messages_for(self, indexes: list[int], joined_share: float) -> list[Message]:
        """Some of each operation's requests, with some joined into messages of two or three tasks."""
        messages = []
        for is_foreign in (False, True):
            requests = [
                (text, place) for place, index in enumerate(indexes) for text in self._deal(index, is_foreign)
            ]
            self.chance.shuffle(requests)
            while requests:
                # Foreign requests are of many languages, and nobody would join those.
                is_joined = not is_foreign and self.chance.random() < joined_share
                first, *rest = [requests.pop() for _ in range(min(len(requests), self._task_count(is_joined)))]
                messages.append(Message([first, *((self.chance.choice(JOINERS) + text, at) for text, at in rest)]))
        return messages

    def _task_count(self, is_joined: bool) -> int:
        return self.chance.choice([2, 2, 3]) if is_joined else 1

    def _deal(self, index: int, is_foreign: bool) -> list[str]:
        """Each request comes up once before any comes up again."""
        operation = self.operations[index]
        texts = operation.foreign if is_foreign else operation.english
        # The multilingual encoder spends its time on the other languages.
        share = 1 / 2 if is_foreign else 1 / 6 if self.is_multilingual else 1 / 3
        deck = self.decks.setdefault((index, is_foreign), [])
        dealt = []
        for _ in range(int(len(texts) * share + self.chance.random())):
            deck += [] if deck else self.chance.sample(texts, len(texts))
            dealt.append(deck.pop())
        return dealt
