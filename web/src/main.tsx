import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";

import { render } from "preact";

import { App } from "./app/App.js";
import { receiveShared } from "./share/arrival.js";

// A shared rule is unpacked first, so that the reader's own never flashes up in its place.
void receiveShared().then(() => {
  render(<App />, document.getElementById("app") ?? document.body);
});
