/** Says why a pin that is shared reaches nobody, if it does not. */
export function sharing_pause({ role, sharing_paused }) {
  return sharing_paused && `${__("Sharing with {0} is paused.", [__(role)])} ${sharing_paused}`;
}

/** Says why the emails that the user chose are not sent, if they are not. */
export function email_pause({ email }) {
  if (!email?.paused) return null;
  const paused = {
    daily: __("The daily email is paused."),
    weekly: __("The weekly email is paused."),
    monthly: __("The monthly email is paused."),
  };
  return `${paused[email.frequency]} ${email.paused}`;
}

/** Says why the user's alert is not running, if it is not. */
export function alert_pause({ alert }) {
  return alert?.paused && `${__("The alert is paused.")} ${alert.paused}`;
}
