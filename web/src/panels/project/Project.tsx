import type { JSX } from "preact";
import { info } from "../../state/scene";

export function Project(): JSX.Element {
  return <p class="empty">{info.value?.path}</p>;
}
