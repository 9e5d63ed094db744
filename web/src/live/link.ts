import { Hub, type HubMessage, type Watch } from "./hub";

interface Listener {
  watch(): Watch;
  receive(message: HubMessage): void;
}

let listener: Listener | null = null;
let send: ((watch: Watch) => void) | undefined;

/** Without a shared worker each tab needs a connection of its own, so only those in view keep one. */
function useOwnHub(): void {
  const hub = new Hub();
  const port = { postMessage: (message: HubMessage) => listener?.receive(message) };
  send = (watch) => hub.watch(port, document.hidden ? null : watch);
  document.addEventListener("visibilitychange", rewatch);
  rewatch();
}

function start(): void {
  addEventListener("pagehide", () => send?.(null));
  addEventListener("pageshow", (event) => event.persisted && rewatch());
  try {
    const worker = new SharedWorker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = useOwnHub;
    worker.port.onmessage = ({ data }: MessageEvent<HubMessage>) => listener?.receive(data);
    send = (watch) => worker.port.postMessage(watch);
    rewatch();
  } catch {
    useOwnHub();
  }
}

/** Starts again from the listener's current revision. */
export function rewatch(): void {
  send?.(listener?.watch() ?? null);
}

/** Sets this tab's one listener for live events. */
export function listen(next: Listener | null): void {
  listener = next;
  if (send) rewatch();
  else if (next) start();
}
