/** A whole number that a saved fight, and JavaScript, can hold exactly. */
export function freshSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;
}
