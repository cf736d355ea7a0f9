// Well under the server's limit on a question's context, which would refuse the question.
const MAX_FILTER_CHARACTERS = 4000;
// The tables that hold a draft's lines, each with the field that says what a line is of.
const LINE_KEYS = { items: "item_code", accounts: "account", references: "reference_name" };

/** What the desk shows, as a `claim` for the server and words for the user, or `null`. */
export function open_page() {
  const [view, subject, ...rest] = frappe.get_route() ?? [];
  if (!subject) return null;
  if (view === "Form" || view === "print") return form(subject, rest.join("/"));
  if (view === "List") return list(subject);
  if (view === "Tree") return tree(subject);
  return view === "query-report" ? report(subject) : null;
}

function form(doctype, name) {
  const doc = frappe.get_doc(doctype, name);
  if (!doc) return null;
  const page = { icon: "line-filetype", label: __(doctype), claim: { view: "form", doctype } };
  if (!doc.docstatus) page.claim.draft = draft(doc);
  if (doc.__islocal) return { ...page, label: __("New {0}", [__(doctype)]) };
  const meta = frappe.get_meta(doctype);
  if (meta.issingle) return page;
  // A transaction's title is its party, which does not tell it from the next one.
  const detail = (!meta.is_submittable && doc[meta.title_field]) || doc.name;
  return { ...page, detail: String(detail), claim: { ...page.claim, name: String(doc.name) } };
}

/** What a form holds now, which the server may not have seen. */
function draft(doc) {
  const lines = Object.entries(LINE_KEYS)
    .map(([table, key]) => [
      table,
      (doc[table] ?? []).filter((row) => row[key] && !row.is_free_item).map((row) => [row[key], row.qty]),
    ])
    .filter(([table, rows]) => doc[table] && JSON.stringify(rows).length <= MAX_FILTER_CHARACTERS / 2);
  const parties = [
    [doc.quotation_to, doc.party_name],
    [doc.party_type, doc.party],
    [doc.doctype, ["Customer", "Supplier"].includes(doc.doctype) && doc.name],
    ["Supplier", doc.supplier],
    ["Customer", doc.customer],
  ];
  const [party_type, party] = parties.find((pair) => pair.every(Boolean)) ?? [];
  const { payment_type, paid_from_account_currency, paid_to_account_currency } = doc;
  return {
    name: String(doc.name),
    company: doc.company,
    party_type,
    party,
    lines: Object.fromEntries(lines),
    ...(payment_type && { payment: { payment_type, paid_from_account_currency, paid_to_account_currency } }),
  };
}

function list(doctype) {
  if (window.cur_list?.doctype !== doctype) return null;
  const filters = window.cur_list.get_filters_for_args();
  return filtered("line-bullet-list", __("{0} List", [__(doctype)]), { view: "list", doctype }, filters);
}

function tree(doctype) {
  const controls = Object.entries(frappe.views.trees[doctype]?.page?.fields_dict ?? {});
  const filters = controls
    .filter(([, control]) => !control.df.hidden && control.get_value())
    .map(([name, control]) => [doctype, name, "=", control.get_value()]);
  return filtered("line-folder", __("{0} Tree", [__(doctype)]), { view: "tree", doctype }, filters);
}

function report(name) {
  const shown = frappe.query_report;
  if (shown?.report_name !== name) return null;
  const values = Object.entries((shown.filters && shown.get_filter_values()) ?? {});
  const filters = values.filter(([, value]) => (value ?? "").length !== 0);
  const page = filtered("line-reports", __(name), { view: "report", report: name }, filters);
  // The desk leaves out what is unticked or empty, which would then take the desk's default or the chatbot's.
  const cleared = (shown.filters ?? [])
    .map(({ df }) => df)
    .filter(
      (df) => (df.fieldtype === "Check" || df.default) && !filters.some(([set]) => set === df.fieldname),
    );
  page.claim.filters.push(...cleared.map((df) => [df.fieldname, df.fieldtype === "Check" ? 0 : ""]));
  return page;
}

function filtered(icon, label, claim, filters) {
  const count = filters.length;
  const detail = count > 1 ? __("{0} filters", [count]) : count === 1 ? __("1 filter") : null;
  let room = MAX_FILTER_CHARACTERS;
  const fitting = filters.filter((filter) => {
    const size = JSON.stringify(filter).length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  return { icon, label, detail, claim: { ...claim, filters: fitting, incomplete: fitting.length < count } };
}
