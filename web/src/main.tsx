import { render } from "preact";
import "./base.css";

render(<h1>livelink</h1>, document.body);
