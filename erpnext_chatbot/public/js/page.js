import { Chat } from "./chat/chat.js";
import { open_form } from "./prepared/open_form.js";

const ROUTE = "chatbot";

/** Mounts the chat in the desk's Page, and keeps the open chat's id in the route. */
export function mount_page(wrapper) {
  const page = frappe.ui.make_app_page({ parent: wrapper, title: __("Chatbot"), single_column: true });
  const chat = new Chat(page.main.addClass("chatbot-page")[0], {
    href: (session_id) => frappe.router.make_url([ROUTE, session_id]),
    on_change(session_id, { replace }) {
      frappe.route_flags.replace_route = replace;
      frappe.set_route(session_id ? [ROUTE, session_id] : [ROUTE]);
      frappe.route_flags.replace_route = false;
    },
  });

  wrapper.on_page_show = () => {
    const [name, session_id, result_id] = frappe.get_route();
    if (name !== ROUTE) return;
    // MCP and the command line link to a prepared document, whose chat may be in no list.
    if (result_id) open_linked_form({ session_id, result_id });
    chat.show(result_id ? null : session_id || null);
    show_wanted_pin(chat);
    // Version 16 takes its title from the breadcrumbs, and looked for this page's sidebar before it was made.
    if (!frappe.app.sidebar) return;
    frappe.app.sidebar.toggle?.();
    frappe.breadcrumbs.add({ type: "Custom", label: __("Chatbot"), route: frappe.router.make_url([ROUTE]) });
  };
  $(wrapper).on("hide", () => chat.pause());
  // Version 15 takes the options of a link to the page that is open, and then tells nobody.
  $("body").on("click", "a", () => show_wanted_pin(chat));
  // The desk showed the page while this bundle was still loading.
  wrapper.on_page_show();
}

function open_linked_form(address) {
  open_form(address, { replace_route: true }).catch((error) =>
    frappe.msgprint(frappe.utils.escape_html(error.message), __("Not opened")),
  );
}

/** An alert links to `?pin=ID`. */
function show_wanted_pin(chat) {
  const { pathname, search } = window.location;
  if (pathname !== frappe.router.make_url([ROUTE]) || !chat.current) return;
  const pin = frappe.route_options?.pin ?? new URLSearchParams(search).get("pin");
  if (!pin) return;
  // The desk would carry it on to the next page as a filter.
  delete frappe.route_options?.pin;
  window.history.replaceState(null, "", pathname);
  chat.current.welcome.point_at(pin);
}
