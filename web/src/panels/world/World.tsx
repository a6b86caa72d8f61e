import type { JSX } from "preact";
import { WORLD_VIEWS, worldView } from "../../state/views";
import { Segments } from "../common/parts";
import { Archetypes } from "./Archetypes";
import { Query } from "./Query";
import "./world.css";

const VIEWS = { Archetypes, Query };

export function World(): JSX.Element {
  const View = VIEWS[worldView.value];
  const views = (
    <Segments
      label="View of the world"
      choices={WORLD_VIEWS}
      current={worldView.value}
      choose={(view) => {
        worldView.value = view;
      }}
    />
  );
  return <View views={views} />;
}
