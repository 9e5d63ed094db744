import { type Inputs, useLayoutEffect } from "preact/hooks";
import { reachable } from "../api/client";
import { type Loaded, useLoad } from "./hooks";

/** A `useLoad` that, having failed, tries again when the server is back. */
export function usePatientLoad<T>(load: () => Promise<T>, inputs: Inputs): Loaded<T> {
  const loaded = useLoad(load, inputs);
  useLayoutEffect(() => void (reachable.peek() && loaded.error && loaded.reload()), [reachable.value]);
  return loaded;
}
