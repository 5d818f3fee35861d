"""Tables of scenes.

A table is a text file. Each scene starts with a line `== SUBJECT: what it shows`, and the lines before the
first declare cards for all of them. If the subject is a card number, `this` stands for that card; `NUMBER/2`
says that the scene is about its second ability.
"""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    table: str
    subject: str
    title: str
    preamble: str
    body: str

    @property
    def card(self):
        return self.subject.partition("/")[0] if re.match(r"\S+-\S+-", self.subject) else None

    @property
    def ability(self):
        return int(self.subject.partition("/")[2] or 1)

    def __str__(self):
        return f"{self.table}: {self.subject}: {self.title}"


def read_tables(folder):
    entries = []
    for path in sorted((Path(__file__).parent / folder).glob("*.txt")):
        preamble, *scenes = re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for scene in scenes:
            heading, _, body = scene.partition("\n")
            subject, _, title = heading.partition(": ")
            entries.append(Entry(path.stem, subject, title, preamble, body))
    return entries
