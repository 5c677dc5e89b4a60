// Reads what is typed to find an r or a tail.

/** @typedef {{matches: (tail: number[]) => boolean, least: number[]}} Search `least` is the least tail that matches. */

/**
 * @param {string} text Lower rows like `56,55`, with which a tail must start; or a range of the first, `100..200`.
 * @param {boolean} isOneRow Then a comma or a space can only group digits, as in `6,541`.
 * @returns {Search | undefined} Nothing if it cannot be read.
 */
export function readSearch(text, isOneRow) {
  const bare = text.replace(/^\s*(r|t|tail)\s*[=:]?/i, "").replace(/[()[\]]/g, " ");
  const typed = (isOneRow ? bare.replace(/(?<=\d)[,\s_'](?=\d{3}(?!\d))/g, "") : bare).trim();
  const range = typed.match(/^(\d*)\s*(?:\.\.|-|–)\s*(\d*)$/);
  if (range) {
    const from = Number(range[1]);
    const to = Number(range[2] || Infinity);
    return { matches: ([first = 0]) => first >= from && first <= to, least: [from] };
  }
  const least = typed.match(/\d+/g)?.map(Number) ?? [];
  if (/[^\d\s,;]/.test(typed) || (isOneRow && least.length > 1)) return undefined;
  return { matches: (tail) => least.every((length, index) => (tail[index] ?? 0) === length), least };
}
