"""A SELECT inside an expression."""

from collections.abc import Sequence

from sqlglot import exp

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.sql import comparisons
from erpnext_chatbot.tables.sql.refusals import Unsupported
from erpnext_chatbot.tables.sql.scope import Relation, Scope
from erpnext_chatbot.tables.sql.values import Value


def scalar(node: exp.Expression, scope: Scope) -> Value:
    relation = _of_width(node, scope, 1)
    return relation.outputs[0].value.at(f"({relation.sql})")


def exists(node: exp.Expression, scope: Scope) -> Value:
    return Value(f"(exists ({scope.statement.query(node.this, scope).sql}))", "truth")


def holds(node: exp.Expression, values: Sequence[Value], scope: Scope) -> Value:
    """`node` is the IN, and `values` are on its left."""
    relation, alias = _of_width(node.args["query"], scope, len(values)), scope.statement.alias()
    pairs = [
        comparisons.keys(comparisons.comparable(value, output.value))
        for value, output in zip(values, relation.seen_as(alias), strict=True)
    ]
    rows = f"from ({relation.sql}) {alias}"
    if len(pairs) == 1:
        return Value(f"({pairs[0][0]} in (select {pairs[0][1]} {rows}))", "truth")
    # EXISTS is false where IN would be NULL, which is the same only to a filter.
    place = node.parent
    while isinstance(place, exp.And | exp.Or | exp.Paren):
        place = place.parent
    if not isinstance(place, exp.Where):
        raise Unsupported("IN on several columns, with NOT or outside WHERE,", "Use EXISTS or NOT EXISTS.")
    return Value(f"(exists (select 1 {rows} where {' and '.join(map(' = '.join, pairs))}))", "truth")


def _of_width(node: exp.Expression, scope: Scope, width: int) -> Relation:
    relation = scope.statement.query(node, scope)
    if len(relation.outputs) != width:
        raise ToolError(f"A subquery has {len(relation.outputs)} columns where it must have {width}.")
    return relation
