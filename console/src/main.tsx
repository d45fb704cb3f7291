import { render } from "preact";
import { App } from "./app/app.tsx";
import "./styles/index.css";

render(<App />, document.body);
