"""Binds each figure of an answer to a value that the model was shown."""

import re

from erpnext_chatbot.agent.figures import prose, written
from erpnext_chatbot.agent.figures.arithmetic.calculator import Calculator
from erpnext_chatbot.agent.figures.binding import units
from erpnext_chatbot.agent.figures.binding.binder import Binder
from erpnext_chatbot.agent.figures.binding.claims import Claim, Sentence, sentences
from erpnext_chatbot.agent.figures.binding.reader import Reader
from erpnext_chatbot.agent.figures.binding.subjects import Subjects
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.agent.figures.languages.vocabulary import decimal_mark_in, language_of
from erpnext_chatbot.agent.figures.matching import Matcher
from erpnext_chatbot.agent.figures.origin import CheckedAnswer, Finding
from erpnext_chatbot.agent.figures.outputs import Shown

_QUESTION_CHARACTERS = 1000
# This much of an answer is enough to tell its language.
_ANSWER_CHARACTERS = 600


def check(text: str, evidence: Evidence) -> CheckedAnswer:
    if not re.search(r"\d", text):
        return CheckedAnswer(text)
    blocks = [(at, block) for at, block in enumerate(prose.parse(text)[1]) if not block.exempt]
    mark = written.decimal_mark_of("\n".join(block.text for _, block in blocks))
    matcher, subjects = Matcher(evidence.values), Subjects(evidence.values, evidence.companies)
    question = evidence.question[:_QUESTION_CHARACTERS]
    language = language_of(f"{text[:_ANSWER_CHARACTERS]} {question}", subjects.names)
    reader = Reader(subjects, evidence.wording, language)
    read: list[Sentence] = []
    claims: list[tuple[int, Claim]] = []
    for at, block in blocks:
        found = written.find(block.text, mark, decimal_mark_in(language))
        figures = [each for each in found if not evidence.is_in_a_name(block.text, each)]
        figures = [each for each in figures if not (block.is_heading and each.bare)]
        for sentence in sentences(block, figures, reader):
            read.append(sentence)
            claims += [(at, claim) for claim in sentence.claims]
    for number, (_, claim) in enumerate(claims):
        claim.number = number
        units.add_scales(claim)
        claim.matches = matcher.matches(claim.figure, in_table=bool(claim.block.beside))

    asked = reader.read(question)
    binder = Binder(subjects, read, asked, language, evidence.first_month)
    verdicts = [binder.bind(claim) for _, claim in claims]
    bound = {number: value for number, (value, _) in enumerate(verdicts) if value}
    typed = [value for value in evidence.values if value.origin.kind == "typed"]
    calculator, all_claims = Calculator(subjects, binder, read, asked), [claim for _, claim in claims]
    origins = calculator.work_out(all_claims, bound, typed) | {at: each.origin for at, each in bound.items()}
    if of_files := evidence.files.origins(all_claims, origins):
        bound |= {at: Shown(origin) for at, origin in of_files.items() if at not in bound}
        origins = calculator.work_out(all_claims, bound, typed) | origins | of_files
    findings, reasons = [], {}
    for (at, claim), (_, reason) in zip(claims, verdicts, strict=True):
        figure, origin = claim.figure, origins.get(claim.number)
        is_no_figure = claim.counts_what_follows or units.is_a_size(claim, evidence.sizes, language)
        if origin or not (is_no_figure or units.is_of_days(claim, subjects)):
            findings.append(Finding(claim.block.text[figure.start : figure.end], at, figure.start, origin))
            if reason and not origin:
                reasons[findings[-1].text] = reason
    return CheckedAnswer(text, tuple(findings), reasons=reasons)
