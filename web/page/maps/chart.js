// What a map shows: marks at whole coordinates, each of which stands for a position.

/** @typedef {{name: string, colour: string}} Kind Its colour is named in style.css. */
/** @typedef {{x: number, y: number, kind: number}} Mark */
/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {[x: string, y: string]} axes
 * @property {boolean} isGrid Whether marks are cells, with y going down, and not dots.
 * @property {Kind[]} kinds
 * @property {Mark[]} marks
 * @property {string[]} [rowNames] What to write for each y, from 0.
 * @property {(index: number) => string} [label] For a cell that has room.
 * @property {(index: number) => string} describe
 * @property {(index: number) => string} position
 * @property {string[]} columns Of its CSV.
 * @property {(index: number) => import("../save.js").Records[number]} record
 * @property {{name: string, index: number}} [landmark] A mark that a button leads to.
 */

/**
 * Lays out keys of any length: one number of each goes across, and each choice of the others gets a row.
 * @param {{across: number, others: number[], kind: number}[]} cells
 * @param {string} separator Between the others, in a row's name.
 */
export function grid(cells, separator) {
  const distinct = [...new Map(cells.map(({ others }) => [others.join(separator), others]))];
  distinct.sort(([, a], [, b]) => a.reduce((order, value, index) => order || value - b[index], 0));
  const rows = new Map(distinct.map(([name], y) => [name, y]));
  const marks = cells.map(({ across, others, kind }) => ({
    x: across,
    y: rows.get(others.join(separator)) ?? 0,
    kind,
  }));
  return { isGrid: true, rowNames: [...rows.keys()], marks };
}
