"""Evidence built from tool outputs, and the natural answers."""

import json
import re
from pathlib import Path

from erpnext_chatbot.agent.figures.check import check
from erpnext_chatbot.agent.figures.evidence import Evidence

HERE = Path(__file__).parent
OUTPUTS = json.loads((HERE / "outputs.json").read_text())


def evidence_of(*outputs, question=""):
    """Each output is a name in outputs.json, a dict, or a pair of arguments and a dict."""
    evidence = Evidence()
    evidence.add_question(question)
    for output in outputs:
        if isinstance(output, str):
            output = OUTPUTS[output]["arguments"], OUTPUTS[output]["output"]
        arguments, content = output if isinstance(output, tuple) else ({}, output)
        evidence.add_call(json.dumps(arguments), json.dumps(content))
    return evidence


def judged(marked, evidence):
    """The check's findings, and the figures that `marked` puts in «» as wrong."""
    return check(re.sub("[«»]", "", marked), evidence), list(dict.fromkeys(re.findall("«(.*?)»", marked)))


def natural_answers():
    for case in (HERE / "natural_answers.txt").read_text().split("\n==")[1:]:
        head, _, answer = case.partition("\n")
        names, _, question = head.partition("|")
        yield names.split(), question.strip(), answer.strip()
