/** Counts a moment that tests and benchmarks wait for, in `<html data-charts data-problems>`. */
export function mark(moment: "charts" | "problems"): void {
  const { dataset } = document.documentElement;
  dataset[moment] = String(Number(dataset[moment] ?? 0) + 1);
}
