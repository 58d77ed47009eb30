// The rules' names and the engine's messages, as labels and sentences show them.

/** `drive_off` as `drive off`. */
export function spaced(name: string): string {
  return name.replaceAll("_", " ");
}

/** A message that opens with a quoted word keeps that as it is. */
export function capitalised(message: string): string {
  return message.replace(/^./u, (first) => first.toUpperCase());
}

/** `drive_off` as `Drive off`. */
export function titled(name: string): string {
  return capitalised(spaced(name));
}
