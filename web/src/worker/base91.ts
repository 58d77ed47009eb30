// Bytes as text, 13 bits to two characters, which is a twelfth shorter than Base64.

const FIRST = "#".charCodeAt(0);
/** The one character that could end the element. */
const SKIPPED = "<".charCodeAt(0);
const BASE = 91;
const BITS = 13;

/** A last character says how many bytes too many the rest gives. */
export function toBase91(bytes: Uint8Array): string {
  const digits = [];
  let [held, bits] = [0, 0];
  for (const byte of bytes) {
    held |= byte << bits;
    bits += 8;
    if (bits < BITS) continue;
    const value = held & ((1 << BITS) - 1);
    digits.push(value % BASE, Math.floor(value / BASE));
    held >>= BITS;
    bits -= BITS;
  }
  digits.push(held % BASE, Math.floor(held / BASE), Math.floor((BITS - bits) / 8));
  const code = (digit: number) => FIRST + digit + Number(FIRST + digit >= SKIPPED);
  return new TextDecoder().decode(Uint8Array.from(digits, code));
}

export function fromBase91(text: string): Uint8Array<ArrayBuffer> {
  const digit = (at: number) => text.charCodeAt(at) - FIRST - Number(text.charCodeAt(at) > SKIPPED);
  const last = text.length - 1;
  const bytes = new Uint8Array(Math.floor(((last / 2) * BITS) / 8) - digit(last));
  let [held, bits, read] = [0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    if (bits < 8) {
      held |= (digit(read) + BASE * digit(read + 1)) << bits;
      bits += BITS;
      read += 2;
    }
    bytes[at] = held;
    held >>= 8;
    bits -= 8;
  }
  return bytes;
}
