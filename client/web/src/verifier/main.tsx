import "../style/tokens.css";
import "../style/base.css";
import "../core/theme";
import "./verifier.css";
import "./pl";
import { render } from "preact";
import { Verifier } from "./Verifier";

render(<Verifier />, document.body);
