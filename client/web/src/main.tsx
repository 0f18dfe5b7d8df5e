import "./style/fonts.css";
import "./style/tokens.css";
import "./style/base.css";
import "./core/theme";
import { render } from "preact";
import { App } from "./App";

render(<App />, document.body);
