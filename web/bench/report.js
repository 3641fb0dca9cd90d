export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Measures several times, and gives the median of each figure of the result. */
export async function medians(runs, measure) {
  const results = [];
  for (let i = 0; i < runs; i++) results.push(await measure());
  return Object.fromEntries(Object.keys(results[0]).map((name) => [name, median(results.map((result) => result[name]))]));
}

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

const round = (n) => n.toLocaleString("en", { maximumFractionDigits: n < 100 ? 1 : 0 });
export const ms = (n) => `${round(n)} ms`;
export const kb = (bytes) => `${round(bytes / 1000)} KB`;
export const mb = (bytes) => `${round(bytes / 1e6)} MB`;
export const thousands = (n) => `${round(n / 1000)}k`;
export const ratio = (n) => `${n < 10 ? n.toFixed(2) : round(n)}x`;

/** Prints a Markdown table, whose first row is its head. */
export function table(title, rows) {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const line = (row) => `| ${row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join(" | ")} |`;
  console.log(["", title, "", line(rows[0]), line(widths.map((width) => "-".repeat(width))), ...rows.slice(1).map(line)].join("\n"));
}
