import type { JSX } from "preact";
import { conflicts } from "../../state/conflicts";
import { CHANGES_VIEWS, changesView } from "../../state/views";
import { Segments } from "../common/parts";
import { Conflicts } from "./Conflicts";
import { Feed } from "./Feed";
import { History } from "./History";
import { Unsaved } from "./Unsaved";
import "./changes.css";

const VIEWS = { Feed, History, Unsaved, Conflicts };

export function Changes(): JSX.Element {
  const View = VIEWS[changesView.value];
  const views = (
    <Segments
      label="Kind of changes"
      choices={CHANGES_VIEWS}
      current={changesView.value}
      counts={{ Conflicts: conflicts.value?.total ?? 0 }}
      choose={(view) => {
        changesView.value = view;
      }}
    />
  );
  return <View views={views} />;
}
