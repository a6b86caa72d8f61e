// Written by `make generated` from the OpenRPC document. Do not edit.
import type { Entity, Field, Input, Json, Operation, Problem } from "./types.js";

/** Each method's parameters and result. */
export interface DescribedMethods {
  /** Edits the scene, and patches the result into the live world. */
  "scene.edit": [
    {
      ops: Array<Operation<Input>>;
      author?: string;
      label?: string;
      ifRevision?: number;
      dryRun?: boolean;
      gesture?: string;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Reconverts whatever read a file that has changed on disk. */
  "asset.reload": [
    {
      path: string;
      author?: string;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Returns an object as a scene file would hold it. */
  "scene.get": [
    {
      id: string;
    },
    {
      id: string;
      name?: string;
      parent?: string;
      active?: boolean;
      prefab?: string;
      components?: Record<string, Json>;
      overrides?: Record<string, Json>;
    },
  ];
  /** Lists a page of an object's children. */
  "scene.list": [
    {
      parent?: string | null;
      offset?: number;
      cursor?: string | null;
      limit?: number;
    },
    {
      objects: Array<{
        id: string;
        name: string;
        parent: string | null;
        active: boolean;
        activeInHierarchy: boolean;
        children: number;
        components: Array<string>;
        problems: boolean;
        mode?: string;
        prefab?: string;
        subscene?: string;
        member?: boolean;
        source?: string;
        overridden?: boolean;
        additional?: number;
        ancestors?: Array<string>;
        indexes?: Array<number>;
      }>;
      total: number;
      cursor: string | null;
    },
  ];
  /** Finds objects by name, id or component. */
  "scene.search": [
    {
      text?: string;
      component?: string;
      orComponent?: boolean;
      within?: string;
      cursor?: string | null;
      limit?: number;
    },
    {
      objects: Array<{
        id: string;
        name: string;
        parent: string | null;
        active: boolean;
        activeInHierarchy: boolean;
        children: number;
        components: Array<string>;
        problems: boolean;
        mode?: string;
        prefab?: string;
        subscene?: string;
        member?: boolean;
        source?: string;
        overridden?: boolean;
        additional?: number;
        ancestors?: Array<string>;
        indexes?: Array<number>;
      }>;
      cursor: string | null;
    },
  ];
  /** Returns objects, and where each differs from its prefab. */
  "scene.inspect": [
    {
      ids: Array<string>;
    },
    {
      objects: Array<{
        object: Record<string, Json>;
        source: string | null;
        overridden: Array<string>;
      }>;
      counterparts: Array<{
        authoring: string;
        runtime: string;
        field?: string;
      }>;
    },
  ];
  /** Says where objects are in the hierarchy. */
  "scene.locate": [
    {
      ids: Array<string>;
    },
    {
      objects: Array<{
        id: string;
        name: string;
        parent: string | null;
        active: boolean;
        activeInHierarchy: boolean;
        children: number;
        components: Array<string>;
        problems: boolean;
        mode?: string;
        prefab?: string;
        subscene?: string;
        member?: boolean;
        source?: string;
        overridden?: boolean;
        additional?: number;
        ancestors?: Array<string>;
        indexes?: Array<number>;
      }>;
    },
  ];
  /** Returns objects and their descendants, for the operation paste. */
  "scene.copy": [
    {
      ids: Array<string>;
    },
    {
      folder: string;
      objects: Array<Record<string, Json>>;
    },
  ];
  /** Lists a page of the entities that were made at run time. */
  "world.spawned": [
    {
      text?: string;
      offset?: number;
      limit?: number;
    },
    {
      total: number;
      entities: Array<{
        guid: string;
        name: string;
      }>;
    },
  ];
  /** Lists a folder of the project, without its hidden entries. */
  "project.list": [
    {
      folder?: string;
    },
    {
      files: Array<string>;
      folders: Array<string>;
      complete: boolean;
      unwritten: Array<string>;
    },
  ];
  /** Describes the open scene. */
  "scene.info": [
    Record<string, never>,
    {
      path: string;
      folder: string;
      imported: boolean;
      unsaved: boolean;
      objects: number;
      revision: number;
      errors: number;
      warnings: number;
    },
  ];
  /** Lists the scene's errors and warnings. */
  "scene.problems": [
    Record<string, never>,
    {
      problems: Array<Problem>;
      errors: number;
      warnings: number;
    },
  ];
  /** Writes every edited file. */
  "scene.save": [
    {
      path?: string;
      replace?: boolean;
    },
    {
      written: Array<string>;
    },
  ];
  /** Switches to another scene. */
  "scene.open": [
    {
      path: string;
      discard?: boolean;
    },
    {
      path: string;
      folder: string;
      imported: boolean;
      unsaved: boolean;
      objects: number;
      revision: number;
      errors: number;
      warnings: number;
    },
  ];
  /** Gives up unsaved edits and conflicts, and opens the scene again. */
  "scene.discard": [
    Record<string, never>,
    {
      path: string;
      folder: string;
      imported: boolean;
      unsaved: boolean;
      objects: number;
      revision: number;
      errors: number;
      warnings: number;
    },
  ];
  /** Lists the unsaved values that lost to a change in a file. */
  "scene.conflicts": [
    {
      after?: number;
      limit?: number;
    },
    {
      conflicts: Array<{
        conflict: number;
        id: string;
        path: string;
        file: string;
        lost?: Json;
        won?: Json;
      }>;
      total: number;
      dropped: number;
    },
  ];
  /** Ends a conflict, taking one of its two values. */
  "scene.resolve": [
    {
      conflict: number;
      take: "lost" | "won";
      author?: string;
    },
    {
      revision: number;
      remaining: number;
    },
  ];
  /** Takes back the author's last edit or gesture, as a new edit. */
  "scene.undo": [
    {
      author?: string;
      ifRevision?: number;
      dryRun?: boolean;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Takes back the author's last undo, as a new edit. */
  "scene.redo": [
    {
      author?: string;
      ifRevision?: number;
      dryRun?: boolean;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Leaves the author's last edit as it is, so that undo reaches earlier ones. */
  "scene.skipUndo": [
    {
      author?: string;
    },
    null,
  ];
  /** Lists who changed which field, when and from what. */
  "scene.history": [
    {
      id?: string;
      path?: string;
      author?: string;
      limit?: number;
      cursor?: string | null;
    },
    {
      changes: Array<{
        revision: number;
        tick: number;
        time?: number;
        author: string;
        origin: string;
        label?: string;
        gesture?: string;
        id: string;
        path: string;
        old?: Json;
        new?: Json;
      }>;
      cursor: string | null;
      since: number;
      authors: Array<{
        author: string;
        undo: {
          steps: number;
          revision?: number;
          label?: string;
        };
        redo: {
          steps: number;
          revision?: number;
          label?: string;
        };
      }>;
    },
  ];
  /** Says what an object converted to, and why each converter last ran. */
  "scene.explain": [
    {
      id: string;
    },
    {
      id: string;
      source: string | null;
      entities: Array<string>;
      converters: Array<{
        component: string;
        phase: string;
        revision?: number;
        because: string;
        reads: Array<string>;
        error?: string;
      }>;
      unconverted?: string;
    },
  ];
  /** Returns a live entity. */
  "world.get": [
    {
      entity: string;
    },
    Entity,
  ];
  /** Edits the live world as the game would, leaving the scene alone. */
  "world.edit": [
    {
      ops: Array<Operation<Input>>;
      author?: string;
    },
    {
      created: Array<string>;
    },
  ];
  /** Hashes the live world, whatever its order in memory. */
  "world.hash": [
    Record<string, never>,
    {
      hash: string;
      tick: number;
    },
  ];
  /** Compares the incremental bake with a fresh one. */
  "world.verify": [
    Record<string, never>,
    {
      equal: boolean;
      differences: {
        created: Array<Entity>;
        destroyed: Array<string>;
        changed: Array<{
          guid: string;
          path: string;
          old?: Json;
          new?: Json;
        }>;
      };
      stale: Array<string>;
    },
  ];
  /** Returns a page of the live entities that match a filter. */
  "world.query": [
    {
      entities?: Array<string>;
      all?: Array<string>;
      any?: Array<string>;
      none?: Array<string>;
      components?: Array<string>;
      includeDisabled?: boolean;
      includePrefab?: boolean;
      limit?: number;
      cursor?: string | null;
    },
    {
      entities: Array<Entity>;
      cursor: string | null;
    },
  ];
  /** Returns a page of where the live world differs from the bake. */
  "world.differences": [
    {
      entities?: Array<string>;
      limit?: number;
      cursor?: string | null;
    },
    {
      changed: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      spawned: Array<string>;
      destroyed: Array<string>;
      cursor: string | null;
    },
  ];
  /** Puts an entity back in its authored state, even if the game destroyed it. */
  "world.reset": [
    {
      entity: string;
      paths?: Array<string>;
      descendants?: boolean;
      author?: string;
    },
    null,
  ];
  /** Edits the scene so that an entity's live values are the authored ones. */
  "scene.keep": [
    {
      entity: string;
      paths?: Array<string>;
      author?: string;
      label?: string;
      ifRevision?: number;
      dryRun?: boolean;
      gesture?: string;
    },
    {
      ops: Array<Operation>;
      skipped: Array<{
        path: string;
        reason: string;
      }>;
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Starts or resumes play. */
  "play.start": [
    {
      author?: string;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      interrupted?: boolean;
    },
  ];
  /** Pauses, keeping the game's state. */
  "play.pause": [
    {
      author?: string;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      interrupted?: boolean;
    },
  ];
  /** Resets the live world to the bake, and the tick to 0. */
  "play.stop": [
    {
      author?: string;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      interrupted?: boolean;
    },
  ];
  /** Tells whether the world is playing. */
  "play.status": [
    Record<string, never>,
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      interrupted?: boolean;
    },
  ];
  /** Runs some ticks, and leaves the world paused. */
  "play.step": [
    {
      ticks?: number;
      author?: string;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      interrupted?: boolean;
    },
  ];
  /** Sets how fast time passes, live or in a recording. */
  "play.speed": [
    {
      speed: number;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      interrupted?: boolean;
    },
  ];
  /** Tells how long the latest ticks of play took. */
  "play.timings": [
    {
      ticks?: number;
    },
    {
      ticks: number;
      work: {
        p50: number;
        p99: number;
        max: number;
      };
      response: {
        p50: number;
        p99: number;
        max: number;
      };
    },
  ];
  /** Presses or releases a key. */
  "play.input": [
    {
      key: string;
      down: boolean;
      author?: string;
    },
    {
      tick: number;
    },
  ];
  /** Starts writing the session to a file. */
  "record.start": [
    {
      path: string;
    },
    {
      recording: boolean;
      path?: string;
      ticks?: number;
      edits?: number;
      failure?: string;
      buffered: number;
    },
  ];
  /** Ends the recording. */
  "record.stop": [
    Record<string, never>,
    {
      path: string;
      ticks: number;
      edits: number;
      hash: string;
    },
  ];
  /** Tells what is being recorded and kept. */
  "record.status": [
    Record<string, never>,
    {
      recording: boolean;
      path?: string;
      ticks?: number;
      edits?: number;
      failure?: string;
      buffered: number;
    },
  ];
  /** Writes the recent past as a recording. */
  "record.save": [
    {
      path: string;
      ticks?: number;
    },
    {
      path: string;
      ticks: number;
      edits: number;
      hash: string;
    },
  ];
  /** Lists the recordings beside the scene, and in its folder "recordings". */
  "record.list": [
    Record<string, never>,
    {
      recordings: Array<{
        path: string;
        bytes: number;
        modified: number;
      }>;
    },
  ];
  /** Takes the scene and the world back to an earlier tick. */
  "record.rewind": [
    {
      ticks: number;
      author?: string;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
    },
  ];
  /** Makes a recording's scene edits in the open scene. */
  "record.apply": [
    {
      path: string;
      author?: string;
    },
    {
      revision: number;
      applied: number;
      skipped: number;
      misfits: Array<{
        line: number;
        author: string;
        label?: string;
        message: string;
      }>;
    },
  ];
  /** Tells where in the recording the world is. */
  "playback.status": [
    Record<string, never>,
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      position: number;
      line: number;
      ticks: number;
      edits: number;
      speed: number;
      cut: boolean;
      mismatch?: string;
    },
  ];
  /** Jumps forwards or backwards in the recording. */
  "playback.seek": [
    {
      position?: number;
      line?: number;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      position: number;
      line: number;
      ticks: number;
      edits: number;
      speed: number;
      cut: boolean;
      mismatch?: string;
    },
  ];
  /** Leaves the recording, and goes on live from here. */
  "playback.branch": [
    {
      author?: string;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
    },
  ];
  /** Plays a recording, or the recent past, while the session waits. */
  "playback.open": [
    {
      path?: string;
      text?: string;
      position?: number;
    },
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
      position: number;
      line: number;
      ticks: number;
      edits: number;
      speed: number;
      cut: boolean;
      mismatch?: string;
    },
  ];
  /** Goes back to the session that waits, as it was left. */
  "playback.close": [
    Record<string, never>,
    {
      state: "stopped" | "playing" | "paused";
      tick: number;
      revision: number;
    },
  ];
  /** Tells what stretch of time can be reached, and who edited when. */
  "timeline.get": [
    {
      limit?: number;
    },
    {
      source: "live" | "branch" | "past" | "recording";
      start: number;
      end: number;
      position: number;
      speed: number;
      waiting: number;
      recording?: string;
      failure?: string;
      marks: Array<{
        position: number;
        author: string;
        label?: string;
        origin?: string;
      }>;
      complete: boolean;
    },
  ];
  /** Sends timeline.changed, which is timeline.get without the marks. */
  "timeline.subscribe": [
    Record<string, never>,
    {
      subscription: number;
    },
  ];
  /** Shows a name and a selection to the others, until this connection ends. */
  "presence.set": [
    {
      author?: string;
      name?: string;
      selection?: Array<string>;
    },
    {
      person: number;
    },
  ];
  /** Lists who is here, and what they have selected. */
  "presence.list": [
    Record<string, never>,
    {
      people: Array<{
        person: number;
        author: string;
        name: string;
        selection: Array<string>;
      }>;
    },
  ];
  /** Sends presence.changed, with all who are here. */
  "presence.subscribe": [
    Record<string, never>,
    {
      subscription: number;
    },
  ];
  /** Tells how the entities are spread over archetypes and chunks. */
  "world.archetypes": [
    Record<string, never>,
    {
      archetypes: Array<{
        components: Array<string>;
        entities: number;
        chunks: number;
        chunkRows: number;
        capacity: number;
        bytes: number;
      }>;
    },
  ];
  /** Lists how the scene differs from its files, by object and field. */
  "scene.unsaved": [
    {
      limit?: number;
    },
    {
      changes: Array<{
        file: string;
        id: string;
        path: string;
        old?: Json;
        new?: Json;
      }>;
      total: number;
    },
  ];
  /** Lists the systems, with their settings, actions and timings. */
  "systems.list": [
    Record<string, never>,
    {
      systems: Array<{
        name: string;
        description?: string;
        group: "begin" | "simulation" | "derive" | "end";
        enabled: boolean;
        required: boolean;
        before: Array<string>;
        after: Array<string>;
        entities?: number;
        settings?: {
          type: string;
          object: string | null;
          value: Record<string, Json>;
        };
        actions: Array<{
          method: string;
          description: string;
          readOnly: boolean;
          params?: string;
        }>;
        time: {
          last: number;
          mean: number;
          max: number;
        };
      }>;
      object: string | null;
      problem?: string;
    },
  ];
  /** Switches, tunes or orders systems, by an edit of the scene. */
  "systems.edit": [
    {
      system?: string;
      enabled?: boolean;
      settings?: Record<string, Input>;
      order?: Array<string>;
      author?: string;
      label?: string;
      ifRevision?: number;
      dryRun?: boolean;
      gesture?: string;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Sends events.raised, with the events of each tick. */
  "events.subscribe": [
    {
      types?: Array<string>;
    },
    {
      subscription: number;
    },
  ];
  /** Sends scene.changed for each edit, and scene.opened for a new scene. */
  "scene.subscribe": [
    {
      since?: number;
    },
    {
      subscription: number;
      revision: number;
      snapshotNeeded?: boolean;
    },
  ];
  /** Sends world.changed, which mirrors the entities that match a filter. */
  "world.subscribe": [
    {
      entities?: Array<string>;
      all?: Array<string>;
      any?: Array<string>;
      none?: Array<string>;
      components?: Array<string>;
      includeDisabled?: boolean;
      includePrefab?: boolean;
      rate?: number;
    },
    {
      subscription: number;
    },
  ];
  /** Sends play.changed, with the state of play and whether edits are unsaved. */
  "play.subscribe": [
    Record<string, never>,
    {
      subscription: number;
    },
  ];
  /** Ends a subscription. */
  "unsubscribe": [
    {
      subscription: number;
    },
    null,
  ];
  /** Sends binary frames with the matrix and look of each entity in view. */
  "viewport.subscribe": [
    {
      components?: Array<string>;
      overlays?: Array<string>;
      state?: "live" | "editing";
      rate?: number;
      cull?: boolean;
      camera?: Array<number>;
      margin?: number;
      minSize?: number;
      keep?: Array<string>;
      extents?: Record<string, number>;
    },
    {
      subscription: number;
    },
  ];
  /** Moves a subscription's camera, and answers once what it sees has been sent. */
  "viewport.look": [
    {
      subscription: number;
      camera?: Array<number>;
      margin?: number;
      minSize?: number;
      keep?: Array<string>;
      extents?: Record<string, number>;
    },
    null,
  ];
  /** Lists the overlays that frames can carry. */
  "viewport.overlays": [
    Record<string, never>,
    {
      overlays: Array<{
        title: string;
        type: string;
        shown: boolean;
      }>;
    },
  ];
  /** Declares a game's types, and sends it game.batch and game.watched. */
  "game.attach": [
    {
      name: string;
      types?: Record<string, Record<string, Input>>;
      any?: Array<string>;
      includePrefab?: boolean;
      limit?: number;
      resume?: boolean;
    },
    {
      subscription: number;
      revision: number;
      declared: Array<string>;
    },
  ];
  /** Says what a game holds already, so that only the difference is sent. */
  "game.resume": [
    {
      entities: Array<{
        guid: string;
        name?: string;
        components?: Record<string, Input>;
      }>;
      more?: boolean;
    },
    null,
  ];
  /** Accepts or rejects each change of a batch, and lets the next one come. */
  "game.ack": [
    {
      batch: number;
      rejected?: Array<{
        index: number;
        reason: string;
      }>;
    },
    null,
  ];
  /** Replaces the runtime values shown for watched entities. */
  "game.report": [
    {
      values: Record<string, Record<string, Input>>;
    },
    null,
  ];
  /** Lists the attached games. */
  "game.list": [
    Record<string, never>,
    {
      games: Array<{
        game: number;
        name: string;
        state: "syncing" | "live" | "stalled";
        revision: number;
        entities: number;
        pending: number;
        accepted: number;
        rejected: number;
        rejections: Array<{
          op: "create" | "set" | "unset" | "delete";
          guid: string;
          path?: string;
          reason: string;
        }>;
        problem?: string;
        values: Record<string, Record<string, Json>>;
      }>;
    },
  ];
  /** Sends game.changed, with the games as game.list gives them. */
  "game.subscribe": [
    {
      entities?: Array<string>;
    },
    {
      subscription: number;
    },
  ];
  /** Lists the subscenes, and the state of their sections. */
  "subscene.list": [
    Record<string, never>,
    {
      subscenes: Array<{
        id: string;
        scene: string;
        open: boolean;
        stale: boolean;
        sections: Array<{
          guid: string;
          number: number;
          state: "unloaded" | "loading" | "loaded" | "unloading" | "failed";
          wanted: boolean;
          entities?: number;
          min: Array<number>;
          max: Array<number>;
        }>;
      }>;
      bakes: number;
    },
  ];
  /** Opens a subscene for editing, keeping the game's state. */
  "subscene.open": [
    {
      id: string;
      author?: string;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Closes a subscene that has no unsaved edits, keeping the game's state. */
  "subscene.close": [
    {
      id: string;
      author?: string;
    },
    {
      revision: number;
      created: Array<string>;
      converted: number;
      types?: Array<string>;
      overwritten?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      missed?: Array<{
        guid: string;
        path?: string;
        authored?: Json;
        runtime?: Json;
      }>;
      problems?: Array<Problem>;
    },
  ];
  /** Describes this protocol as an OpenRPC document. */
  "rpc.discover": [
    Record<string, never>,
    {
      openrpc: string;
      info: Record<string, string>;
      methods: Array<Record<string, Json>>;
      components: Record<string, Json>;
      "x-notifications": Record<string, Record<string, Json>>;
    },
  ];
  /** Lists the component types. */
  "schema.list": [
    Record<string, never>,
    {
      types: Array<{
        name: string;
        description?: string;
        authoring: boolean;
        runtime: boolean;
        shared: boolean;
        derived: boolean;
        declared: boolean;
        fields: Record<string, Field>;
      }>;
    },
  ];
  /** Sends every body back to the top. */
  "Gravity.restart": [
    {
      author?: string;
    },
    Record<string, never>,
  ];
  /** Gives a dynamic body an impulse. */
  "Physics2D.push": [
    {
      entity?: string | null;
      impulse?: Array<number>;
      author?: string;
    },
    Record<string, never>,
  ];
  /** Lists the roads, their junctions and their load. */
  "Traffic.report": [
    {
      author?: string;
    },
    {
      vehicles?: number;
      roads?: Array<{
        road?: string | null;
        leaves?: string | null;
        joins?: string | null;
        length?: number;
        vehicles?: number;
        meanSpeed?: number;
      }>;
    },
  ];
  /** Destroys every vehicle that is under way. */
  "Traffic.clear": [
    {
      author?: string;
    },
    Record<string, never>,
  ];
  /** Makes a tool's camera a viewer, or moves it. */
  "Viewer.look": [
    {
      position?: Array<number>;
      rotation?: Array<number>;
      fov?: number;
      size?: number;
      near?: number;
      far?: number;
      priority?: number;
      aspect?: number;
      author?: string;
    },
    Record<string, never>,
  ];
  /** Takes away the viewer that Viewer.look made. */
  "Viewer.release": [
    {
      author?: string;
    },
    Record<string, never>,
  ];
  /** Crossfades to a layer. */
  "Music.play": [
    {
      layer?: number;
      author?: string;
    },
    Record<string, never>,
  ];
}
