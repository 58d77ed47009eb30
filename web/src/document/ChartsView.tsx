import { useState } from "preact/hooks";

import type { Chart, KeyEntry } from "../../engine/index.js";
import { Drawing, type FigureActions, FigureHead, Legend } from "./figure.js";

interface ChartsProps extends FigureActions {
  charts: Chart[];
  legend: KeyEntry[];
  block: number;
}

/** A chart, and under it the values of the part that was last touched. */
function Touchable({ chart }: { chart: Chart }) {
  const [touched, setTouched] = useState({ svg: "", values: "" });
  function read({ target }: PointerEvent) {
    const title = (target as Element).querySelector(":scope > title");
    setTouched({ svg: chart.svg, values: title?.textContent ?? "" });
  }
  return (
    <div onPointerDown={read}>
      <Drawing svg={chart.svg} />
      {touched.svg === chart.svg && touched.values && <p class="readout">{touched.values}</p>}
    </div>
  );
}

export function ChartsView({ charts, legend, block, onSave }: ChartsProps) {
  const key = <Legend entries={legend} isDrawn />;
  const width = Math.max(...charts.map((chart) => chart.width));
  return (
    <div class="figures-block">
      {charts.length > 1 && key}
      <div class="charts" style={{ "--width": `${width}px` }}>
        {charts.map((chart, item) => (
          <figure>
            <FigureHead title={chart.title} part={{ block, item }} kind="chart" onSave={onSave} />
            <Touchable chart={chart} />
          </figure>
        ))}
      </div>
      {charts.length === 1 && key}
    </div>
  );
}
