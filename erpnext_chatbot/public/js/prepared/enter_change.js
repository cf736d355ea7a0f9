const NUMBERS = ["Int", "Float", "Currency", "Percent", "Check"];
// A form's scripts call the server, and start further calls from timers.
const QUIET_MS = 60;
const QUIET_TURNS = 3;
const MOST_TURNS = 300;

/** Types a change into a form, so that its scripts run. Returns a sentence for each value that did not stand. */
export async function enter_change(frm, { values, table, key, lines }) {
  const { doc } = frm;
  const grid = lines.length > 0 && frm.fields_dict[table].grid;
  const rows_of = (item) => (doc[table] ?? []).filter((row) => row[key] === item && !row.is_free_item);
  // A return's quantities are asked for as positive, and held as negative.
  for (const entry of doc.is_return ? lines.flatMap((line) => line.values) : []) {
    if (entry.field === "qty") entry.value = -Math.abs(entry.value);
  }
  for (const line of lines) check_line(line, rows_of(line.item), grid);

  const step = async (action) => {
    // One form shows every document of its type, and scripts act on the one that it shows.
    if (window.cur_frm !== frm || frm.doc !== doc) {
      throw new Error(__("The form was closed before all of the change was entered."));
    }
    await action();
    await settled();
  };
  const asked = [];
  const enter = async (record, entry, item) => {
    asked.push({ record, entry, item });
    if (holds(record, entry) || !is_writable(frm, record, entry.field)) return;
    await step(() => frappe.model.set_value(record.doctype, record.name, entry.field, typed(entry)));
  };

  for (const entry of values) await enter(doc, entry);
  const remarks = [];
  for (const { action, item, values } of lines) {
    let [row] = rows_of(item);
    if (action === "remove") {
      if (row) await step(() => remove(frm, table, row));
      continue;
    }
    if (!row) {
      // A new form starts with an empty line.
      const empty = () => doc[table]?.find((each) => !each[key] && !each.item_name);
      if (!empty()) await step(() => grid.add_new_row());
      row = empty();
      await step(() => frappe.model.set_value(row.doctype, row.name, key, item));
    }
    if (row[key] !== item) remarks.push(__("The form did not take {0}.", [item]));
    else for (const entry of values) await enter(row, entry, item);
  }
  frm.refresh_fields();
  return [...remarks, ...asked.filter(({ record, entry }) => !holds(record, entry)).map(overridden)];
}

function check_line({ action, item, values }, rows, grid) {
  const refuse = (text) => {
    throw new Error(`${text} ${__("Nothing was changed.")}`);
  };
  if (!grid.is_editable()) refuse(__("The lines of this form cannot be changed."));
  if (rows.length > 1) refuse(__("The form has several lines of {0}.", [item]));
  if (action === "change" && !rows.length) refuse(__("The form no longer has a line of {0}.", [item]));
  if (action === "add" && rows.length && !values.every((entry) => holds(rows[0], entry))) {
    refuse(__("The form already has a line of {0}.", [item]));
  }
}

/** Does what the grid's own Delete does, which only a line on the grid's current page has. */
async function remove(frm, table, { doctype, name }) {
  await frm.script_manager.trigger(`before_${table}_remove`, doctype, name);
  frappe.model.clear_doc(doctype, name);
  await frm.script_manager.trigger(`${table}_remove`, doctype, name);
  frm.dirty();
  frm.refresh_field(table);
}

function is_writable(frm, record, field) {
  const df = frappe.meta.get_docfield(record.doctype, field, record.name);
  return df && !df.read_only && !df.hidden && !(df.set_only_once && !frm.is_new());
}

function typed({ type, value }) {
  return NUMBERS.includes(type) ? Number(value) : (value ?? "");
}

function holds(record, entry) {
  return (record[entry.field] || null) === (typed(entry) || null);
}

function overridden({ record, entry, item }) {
  const shown = (value) => (entry.type === "Date" && value ? frappe.datetime.str_to_user(value) : value);
  const label = item ? `${entry.label} (${item})` : entry.label;
  const held = shown(record[entry.field]) ?? __("nothing");
  return __("{0}: the form has {1}, not {2}.", [label, String(held), String(shown(entry.value))]);
}

async function settled() {
  for (let turn = 0, quiet = 0; quiet < QUIET_TURNS && turn < MOST_TURNS; turn++) {
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    quiet = frappe.request.ajax_count || $.active ? 0 : quiet + 1;
  }
}
