import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/ui.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { watchConnection } from "./api/connection";
import { App } from "./app/App";
import { boardInUrl, startRouter } from "./app/router";
import { dark } from "./app/theme";
import { prefetchBoard } from "./board/open";
import { locale } from "./i18n";

const boardId = boardInUrl();
if (boardId) prefetchBoard(boardId);

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  document.documentElement.lang = locale();
});
startRouter();
watchConnection();
render(<App />, document.getElementById("app")!);
