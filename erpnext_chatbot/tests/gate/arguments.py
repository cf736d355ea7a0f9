"""A query of the oracle's as the tool's arguments."""

from erpnext_chatbot.tests.gate.doctypes import LINE

CHILD_DOCTYPES = {"lines": LINE, "items": "Sales Invoice Item"}


def arguments_of(query):
    """With `rows_of`, ask the same of the child DocType, from which the document is `parent`."""
    if "related" in query:
        query = query | {"related": [arguments_of(related) for related in query["related"]]}
    if not (table := query.get("rows_of")):
        return query
    aliases = [aggregate["alias"] for aggregate in query.get("aggregates", [])]

    def moved(path):
        if path.split()[0] in aliases:
            return path
        return path.removeprefix(f"{table}.") if path.startswith(f"{table}.") else f"parent.{path}"

    arguments = {key: value for key, value in query.items() if key != "rows_of"}
    if "link_field" in query:
        arguments["link_field"] = moved(query["link_field"])
    for key in arguments.keys() & {"fields", "group_by", "order_by"}:
        arguments[key] = [moved(path) for path in query[key]]
    for key in arguments.keys() & {"filters", "aggregates"}:
        arguments[key] = [
            item | {name: moved(item[name]) for name in item.keys() & {"field", "other_field"}}
            for item in query[key]
        ]
    return arguments | {"doctype": CHILD_DOCTYPES[table]}
