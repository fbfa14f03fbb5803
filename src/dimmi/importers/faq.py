"""A spreadsheet of questions and answers."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dimmi.bot.saving import COMMENT, Lines, Noted
from dimmi.csv_text import NoHeaderError
from dimmi.errors import DimmiError
from dimmi.importers import names
from dimmi.importers.draft import Draft, marked
from dimmi.importers.language import set_language
from dimmi.importers.source import Source
from dimmi.importers.workbook import Unformatted, read_sheets
from dimmi.names import free_name
from dimmi.nlu.words import key_of
from dimmi.records import file_format, read_rows
from dimmi.turn import MAX_TEXT

_COLUMNS = {
    "question": "questions|q|faq|query|question text|question 1|user question|domanda|domande|pregunta|preguntas|"
    "pergunta|perguntas|frage|fragen|vraag|вопрос".split("|"),
    "answer": "answers|a|response|reply|answer text|risposta|risposte|respuesta|respuestas|resposta|respostas|"
    "antwort|antworten|réponse|réponses|antwoord|ответ".split("|"),
}
_MORE_QUESTIONS = re.compile(
    r"(?:question|domanda|q)[ _]?\d+"
    r"|(?!.*answer)(?:altern|varia|paraphras|phrasing|similar|other question|altre domande).*"
)
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SHAPE = 'An FAQ needs a row that names the columns "question" and "answer".'
_WORDING = {
    "en": ("Did you mean one of these?", "I have no answer to that."),
    "it": ("Intendevi una di queste?", "Non ho una risposta a questa domanda."),
    "es": ("¿Te refieres a una de estas?", "No tengo respuesta a esa pregunta."),
    "pt": ("Quis dizer uma destas?", "Não tenho resposta para essa pergunta."),
    "de": ("Meinten Sie eine dieser Fragen?", "Darauf habe ich keine Antwort."),
    "fr": ("Est-ce l'une de ces questions ?", "Je n'ai pas de réponse à cette question."),
}
MAX_NAME_WORDS = 6
SURE_AT = 0.6


@dataclass
class _Entry:
    answer: str
    where: str
    questions: list[str] = field(default_factory=list)


def _sheets(source: Source) -> list[Path]:
    endings = (".csv", ".tsv", *_WORKBOOKS, *([".txt"] if source.path.is_file() else []))
    return [path for path in source.files if file_format(path) in endings and not path.name.startswith("~$")]


def recognises(source: Source) -> bool:
    return bool(_sheets(source))


def convert(source: Source) -> Draft:
    # The sheet's part has a file of its own, so that a rerun leaves the owner's settings alone.
    part: dict[str, Any] = {COMMENT: ["Made from the sheet. Edit that and import it again, or edit bot.yml."]}
    draft = Draft("faq", files={"faq.yml": part}, needs_examples=False)
    entries = _entries(source, draft)
    part[COMMENT] += [loss.as_loss() for loss in dict.fromkeys(draft.losses)]
    if not entries:
        raise DimmiError(f"{source.path}: no row has both a question and an answer. {_SHAPE}")
    set_language(draft, source, None, (question for entry in entries for question in entry.questions))
    unsure = {"name": "not sure", "when": "intent and confidence < sure_at", "say": {"use": "did_you_mean"}}
    part["intents"], part["dialog"] = {}, [unsure | {"suggest": 3}]
    for entry in entries:
        words = re.findall(r"\w+", unicodedata.normalize("NFC", entry.questions[0].lower()))
        stem = "_".join(words[:MAX_NAME_WORDS])[:60] or "question"
        name = free_name(stem, lambda name: name in part["intents"] or name == "fallback")
        part["intents"][name] = Lines(marked(question, ())[0] for question in entry.questions)
        say = draft.reply(names.literal(entry.answer), entry.where)
        part["dialog"].append({"intent": name, "label": names.literal(entry.questions[0]), "say": say})
    did_you_mean, sorry = _WORDING.get(draft.tree["language"][:2], _WORDING["en"])
    draft.tree |= {
        COMMENT: ["The questions and answers are in faq.yml. Importing again keeps your edits to this file."],
        "include": ["faq.yml"],
        "variables": {"sure_at": Noted(SURE_AT, "With less confidence, the nearest questions are offered.")},
        "responses": {"did_you_mean": did_you_mean},
        "dialog": [{"fallback": True, "say": sorry, "suggest": 3}],
    }
    return draft


def _entries(source: Source, draft: Draft) -> list[_Entry]:
    by_answer: dict[str, _Entry] = {}
    asked: dict[str, _Entry] = {}
    for where, row in _rows(source, draft):
        answer = row.pop("answer", "")
        if isinstance(answer, Unformatted):
            draft.notice(
                where, f'The answer is "{answer}". To keep a sign or a format, make the cell a text.'
            )
        if "qnaid" in row:  # QnA Maker spells its line ends out.
            answer = answer.replace("\\n", "\n")
        cells = [row.pop("question", ""), *(row.pop(c) for c in list(row) if _MORE_QUESTIONS.fullmatch(c))]
        questions = [question for cell in cells for question in _questions(cell)]
        for column in (column for column, cell in row.items() if cell):
            draft.lose(f'column "{column}"', "only questions and answers are read.")
        if not (answer and questions):
            if answer or questions:
                what = (
                    f'"{questions[0]}", which has no answer.'
                    if questions
                    else "an answer without a question."
                )
                draft.lose(where, what)
            continue
        entry = by_answer.setdefault(" ".join(answer.split()), _Entry(answer, where))
        for question in questions:
            if len(question) > MAX_TEXT // 2:
                draft.lose(where, f"a question of over {MAX_TEXT // 2:,} characters.")
            elif (first := asked.setdefault(key_of(question).rstrip(" ?.!"), entry)) is not entry:
                draft.lose(where, f'"{question}", which has another answer at {first.where}.')
            else:
                entry.questions.append(question)
    return [entry for entry in by_answer.values() if entry.questions]


def _rows(source: Source, draft: Draft) -> Iterator[tuple[str, dict[str, str]]]:
    for path in _sheets(source):
        skipped: list[str] = []
        if file_format(path) in _WORKBOOKS:
            rows = read_sheets(path, _COLUMNS, skipped)
        else:
            rows = read_rows(path, _COLUMNS, _SHAPE)
        try:
            yield from ((where.replace(str(path), source.where(path), 1), row) for where, row in rows)
        except NoHeaderError:  # Azure's question answering exports its settings beside the questions.
            if path == source.path:
                raise
            skipped.append(str(path))
        for where in skipped:
            draft.notice(
                where.replace(str(path), source.where(path), 1), "Passed over: hidden, or not an FAQ."
            )


def _questions(cell: str) -> list[str]:
    """A cell has one question a line, unless its only question mark ends the last: that is one, wrapped."""
    lines = [" ".join(line.split()) for line in cell.splitlines() if line.strip()]
    return [" ".join(lines)] if cell.endswith("?") and cell.count("?") == 1 else lines
