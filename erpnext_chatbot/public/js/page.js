import { Chat } from "./chat/chat.js";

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
    const [name, session_id] = frappe.get_route();
    if (name !== ROUTE) return;
    chat.show(session_id || null);
    const pin = take_wanted_pin();
    if (pin && !session_id) chat.current.welcome.point_at(pin);
    // Version 16 takes its title from the breadcrumbs, and looked for this page's sidebar before it was made.
    if (!frappe.app.sidebar) return;
    frappe.app.sidebar.toggle?.();
    frappe.breadcrumbs.add({ type: "Custom", label: __("Chatbot"), route: frappe.router.make_url([ROUTE]) });
  };
  $(wrapper).on("hide", () => chat.pause());
  // The desk showed the page while this bundle was still loading.
  wrapper.on_page_show();
}

/** An alert links to `?pin=ID`. The desk would carry that on to the next page as a filter. */
function take_wanted_pin() {
  const pin = frappe.route_options?.pin ?? new URLSearchParams(window.location.search).get("pin");
  delete frappe.route_options?.pin;
  return pin;
}
