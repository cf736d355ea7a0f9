export function pin_button() {
  return null;
}
