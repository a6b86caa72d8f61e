"""Written by `make generated` from the OpenRPC document. Do not edit."""
from abc import ABC, abstractmethod
from typing import Any, Literal, NotRequired, TypedDict, overload

Field = TypedDict("Field", {
    "type": str,
    "default": Any,
    "min": NotRequired[Any],
    "max": NotRequired[Any],
    "description": NotRequired[str],
    "was": NotRequired[str],
    "values": NotRequired[list[str]],
    "of": NotRequired["Field"],
    "fields": NotRequired[dict[str, "Field"]],
})

Operation = TypedDict("Operation", {
    "op": str,
    "id": NotRequired[str],
    "path": NotRequired[str],
    "value": NotRequired[Any],
    "name": NotRequired[str],
    "parent": NotRequired[str | None],
    "prefab": NotRequired[str],
    "components": NotRequired[dict[str, dict[str, Any]]],
    "before": NotRequired[str | None],
    "keepWorld": NotRequired[bool],
    "active": NotRequired[bool],
    "mode": NotRequired[str],
    "ids": NotRequired[dict[str, str]],
    "objects": NotRequired[list[dict[str, Any]]],
    "folder": NotRequired[str],
    "text": NotRequired[str],
    "whole": NotRequired[bool],
    "object": NotRequired[dict[str, Any]],
    "after": NotRequired[str | None],
    "gap": NotRequired[str],
    "types": NotRequired[dict[str, Any]],
})

Entity = TypedDict("Entity", {
    "guid": str,
    "name": str,
    "components": dict[str, dict[str, Any]],
})

ChangeSetChangedItem = TypedDict("ChangeSetChangedItem", {
    "guid": str,
    "path": str,
    "old": NotRequired[Any],
    "new": NotRequired[Any],
})

ChangeSet = TypedDict("ChangeSet", {
    "created": list[Entity],
    "destroyed": list[str],
    "changed": list[ChangeSetChangedItem],
})

SceneChanged = TypedDict("SceneChanged", {
    "subscription": int,
    "revision": int,
    "author": str,
    "label": NotRequired[str],
    "gesture": NotRequired[str],
    "asset": NotRequired[str],
    "types": NotRequired[list[str]],
    "ops": list[Operation],
    "changes": ChangeSet,
})

SceneOpened = TypedDict("SceneOpened", {
    "subscription": int,
    "revision": int,
    "path": str,
})

SceneProblemsChanged = TypedDict("SceneProblemsChanged", {
    "subscription": int,
    "revision": int,
})

WorldChangedUpdatedItem = TypedDict("WorldChangedUpdatedItem", {
    "guid": str,
    "name": NotRequired[str],
    "components": dict[str, dict[str, Any]],
    "removed": list[str],
})

WorldChanged = TypedDict("WorldChanged", {
    "subscription": int,
    "tick": int,
    "revision": int,
    "created": list[Entity],
    "updated": list[WorldChangedUpdatedItem],
    "destroyed": list[str],
    "partial": NotRequired[bool],
})

PlayChanged = TypedDict("PlayChanged", {
    "subscription": int,
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "unsaved": bool,
})

EventsRaisedEventsItem = TypedDict("EventsRaisedEventsItem", {
    "tick": int,
    "type": str,
    "value": dict[str, Any],
})

EventsRaised = TypedDict("EventsRaised", {
    "subscription": int,
    "events": list[EventsRaisedEventsItem],
    "dropped": NotRequired[int],
})

TimelineChanged = TypedDict("TimelineChanged", {
    "subscription": int,
    "source": Literal["live", "branch", "past", "recording"],
    "start": int,
    "end": int,
    "position": int,
    "speed": float,
    "waiting": int,
    "recording": NotRequired[str],
    "failure": NotRequired[str],
})

PresenceChangedPeopleItem = TypedDict("PresenceChangedPeopleItem", {
    "person": int,
    "author": str,
    "name": str,
    "selection": list[str],
})

PresenceChanged = TypedDict("PresenceChanged", {
    "subscription": int,
    "people": list[PresenceChangedPeopleItem],
})

GameBatchChangesItem = TypedDict("GameBatchChangesItem", {
    "op": Literal["create", "set", "unset", "delete"],
    "guid": str,
    "path": NotRequired[str],
    "value": NotRequired[Any],
})

GameBatch = TypedDict("GameBatch", {
    "subscription": int,
    "batch": int,
    "revision": int,
    "changes": list[GameBatchChangesItem],
    "partial": NotRequired[bool],
})

GameWatched = TypedDict("GameWatched", {
    "subscription": int,
    "entities": list[str],
})

GameChangedGamesItemRejectionsItem = TypedDict("GameChangedGamesItemRejectionsItem", {
    "op": Literal["create", "set", "unset", "delete"],
    "guid": str,
    "path": NotRequired[str],
    "reason": str,
})

GameChangedGamesItem = TypedDict("GameChangedGamesItem", {
    "game": int,
    "name": str,
    "state": Literal["syncing", "live", "stalled"],
    "revision": int,
    "entities": int,
    "pending": int,
    "accepted": int,
    "rejected": int,
    "rejections": list[GameChangedGamesItemRejectionsItem],
    "problem": NotRequired[str],
    "values": dict[str, dict[str, Any]],
})

GameChanged = TypedDict("GameChanged", {
    "subscription": int,
    "games": list[GameChangedGamesItem],
})

SceneEditParams = TypedDict("SceneEditParams", {
    "ops": list[Operation],
    "author": NotRequired[str],
    "label": NotRequired[str],
    "ifRevision": NotRequired[int],
    "dryRun": NotRequired[bool],
    "gesture": NotRequired[str],
})

SceneEditResultOverwrittenItem = TypedDict("SceneEditResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneEditResultMissedItem = TypedDict("SceneEditResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

Problem = TypedDict("Problem", {
    "severity": Literal["warning", "error"],
    "message": str,
    "id": NotRequired[str],
    "path": NotRequired[str],
    "file": NotRequired[str],
    "line": NotRequired[int],
    "column": NotRequired[int],
})

SceneEditResult = TypedDict("SceneEditResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SceneEditResultOverwrittenItem]],
    "missed": NotRequired[list[SceneEditResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

AssetReloadParams = TypedDict("AssetReloadParams", {
    "path": str,
    "author": NotRequired[str],
})

AssetReloadResultOverwrittenItem = TypedDict("AssetReloadResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

AssetReloadResultMissedItem = TypedDict("AssetReloadResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

AssetReloadResult = TypedDict("AssetReloadResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[AssetReloadResultOverwrittenItem]],
    "missed": NotRequired[list[AssetReloadResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

SceneGetParams = TypedDict("SceneGetParams", {
    "id": str,
})

SceneGetResult = TypedDict("SceneGetResult", {
    "id": str,
    "name": NotRequired[str],
    "parent": NotRequired[str],
    "active": NotRequired[bool],
    "prefab": NotRequired[str],
    "components": NotRequired[dict[str, Any]],
    "overrides": NotRequired[dict[str, Any]],
})

SceneListParams = TypedDict("SceneListParams", {
    "parent": NotRequired[str | None],
    "offset": NotRequired[int],
    "cursor": NotRequired[str | None],
    "limit": NotRequired[int],
})

SceneListResultObjectsItem = TypedDict("SceneListResultObjectsItem", {
    "id": str,
    "name": str,
    "parent": str | None,
    "active": bool,
    "activeInHierarchy": bool,
    "children": int,
    "components": list[str],
    "problems": bool,
    "mode": NotRequired[str],
    "prefab": NotRequired[str],
    "subscene": NotRequired[str],
    "member": NotRequired[bool],
    "source": NotRequired[str],
    "overridden": NotRequired[bool],
    "additional": NotRequired[int],
    "ancestors": NotRequired[list[str]],
    "indexes": NotRequired[list[int]],
})

SceneListResult = TypedDict("SceneListResult", {
    "objects": list[SceneListResultObjectsItem],
    "total": int,
    "cursor": str | None,
})

SceneSearchParams = TypedDict("SceneSearchParams", {
    "text": NotRequired[str],
    "component": NotRequired[str],
    "orComponent": NotRequired[bool],
    "within": NotRequired[str],
    "cursor": NotRequired[str | None],
    "limit": NotRequired[int],
})

SceneSearchResultObjectsItem = TypedDict("SceneSearchResultObjectsItem", {
    "id": str,
    "name": str,
    "parent": str | None,
    "active": bool,
    "activeInHierarchy": bool,
    "children": int,
    "components": list[str],
    "problems": bool,
    "mode": NotRequired[str],
    "prefab": NotRequired[str],
    "subscene": NotRequired[str],
    "member": NotRequired[bool],
    "source": NotRequired[str],
    "overridden": NotRequired[bool],
    "additional": NotRequired[int],
    "ancestors": NotRequired[list[str]],
    "indexes": NotRequired[list[int]],
})

SceneSearchResult = TypedDict("SceneSearchResult", {
    "objects": list[SceneSearchResultObjectsItem],
    "cursor": str | None,
})

SceneInspectParams = TypedDict("SceneInspectParams", {
    "ids": list[str],
})

SceneInspectResultObjectsItem = TypedDict("SceneInspectResultObjectsItem", {
    "object": dict[str, Any],
    "source": str | None,
    "overridden": list[str],
})

SceneInspectResultCounterpartsItem = TypedDict("SceneInspectResultCounterpartsItem", {
    "authoring": str,
    "runtime": str,
    "field": NotRequired[str],
})

SceneInspectResult = TypedDict("SceneInspectResult", {
    "objects": list[SceneInspectResultObjectsItem],
    "counterparts": list[SceneInspectResultCounterpartsItem],
})

SceneLocateParams = TypedDict("SceneLocateParams", {
    "ids": list[str],
})

SceneLocateResultObjectsItem = TypedDict("SceneLocateResultObjectsItem", {
    "id": str,
    "name": str,
    "parent": str | None,
    "active": bool,
    "activeInHierarchy": bool,
    "children": int,
    "components": list[str],
    "problems": bool,
    "mode": NotRequired[str],
    "prefab": NotRequired[str],
    "subscene": NotRequired[str],
    "member": NotRequired[bool],
    "source": NotRequired[str],
    "overridden": NotRequired[bool],
    "additional": NotRequired[int],
    "ancestors": NotRequired[list[str]],
    "indexes": NotRequired[list[int]],
})

SceneLocateResult = TypedDict("SceneLocateResult", {
    "objects": list[SceneLocateResultObjectsItem],
})

SceneCopyParams = TypedDict("SceneCopyParams", {
    "ids": list[str],
})

SceneCopyResult = TypedDict("SceneCopyResult", {
    "folder": str,
    "objects": list[dict[str, Any]],
})

WorldSpawnedParams = TypedDict("WorldSpawnedParams", {
    "text": NotRequired[str],
    "offset": NotRequired[int],
    "limit": NotRequired[int],
})

WorldSpawnedResultEntitiesItem = TypedDict("WorldSpawnedResultEntitiesItem", {
    "guid": str,
    "name": str,
})

WorldSpawnedResult = TypedDict("WorldSpawnedResult", {
    "total": int,
    "entities": list[WorldSpawnedResultEntitiesItem],
})

ProjectListParams = TypedDict("ProjectListParams", {
    "folder": NotRequired[str],
})

ProjectListResult = TypedDict("ProjectListResult", {
    "files": list[str],
    "folders": list[str],
    "complete": bool,
    "unwritten": list[str],
})

SceneInfoResult = TypedDict("SceneInfoResult", {
    "path": str,
    "folder": str,
    "imported": bool,
    "unsaved": bool,
    "objects": int,
    "revision": int,
    "errors": int,
    "warnings": int,
})

SceneProblemsResult = TypedDict("SceneProblemsResult", {
    "problems": list[Problem],
    "errors": int,
    "warnings": int,
})

SceneSaveParams = TypedDict("SceneSaveParams", {
    "path": NotRequired[str],
    "replace": NotRequired[bool],
})

SceneSaveResult = TypedDict("SceneSaveResult", {
    "written": list[str],
})

SceneOpenParams = TypedDict("SceneOpenParams", {
    "path": str,
    "discard": NotRequired[bool],
})

SceneOpenResult = TypedDict("SceneOpenResult", {
    "path": str,
    "folder": str,
    "imported": bool,
    "unsaved": bool,
    "objects": int,
    "revision": int,
    "errors": int,
    "warnings": int,
})

SceneDiscardResult = TypedDict("SceneDiscardResult", {
    "path": str,
    "folder": str,
    "imported": bool,
    "unsaved": bool,
    "objects": int,
    "revision": int,
    "errors": int,
    "warnings": int,
})

SceneConflictsParams = TypedDict("SceneConflictsParams", {
    "after": NotRequired[int],
    "limit": NotRequired[int],
})

SceneConflictsResultConflictsItem = TypedDict("SceneConflictsResultConflictsItem", {
    "conflict": int,
    "id": str,
    "path": str,
    "file": str,
    "lost": NotRequired[Any],
    "won": NotRequired[Any],
})

SceneConflictsResult = TypedDict("SceneConflictsResult", {
    "conflicts": list[SceneConflictsResultConflictsItem],
    "total": int,
    "dropped": int,
})

SceneResolveParams = TypedDict("SceneResolveParams", {
    "conflict": int,
    "take": Literal["lost", "won"],
    "author": NotRequired[str],
})

SceneResolveResult = TypedDict("SceneResolveResult", {
    "revision": int,
    "remaining": int,
})

SceneUndoParams = TypedDict("SceneUndoParams", {
    "author": NotRequired[str],
    "ifRevision": NotRequired[int],
    "dryRun": NotRequired[bool],
})

SceneUndoResultOverwrittenItem = TypedDict("SceneUndoResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneUndoResultMissedItem = TypedDict("SceneUndoResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneUndoResult = TypedDict("SceneUndoResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SceneUndoResultOverwrittenItem]],
    "missed": NotRequired[list[SceneUndoResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

SceneRedoParams = TypedDict("SceneRedoParams", {
    "author": NotRequired[str],
    "ifRevision": NotRequired[int],
    "dryRun": NotRequired[bool],
})

SceneRedoResultOverwrittenItem = TypedDict("SceneRedoResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneRedoResultMissedItem = TypedDict("SceneRedoResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneRedoResult = TypedDict("SceneRedoResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SceneRedoResultOverwrittenItem]],
    "missed": NotRequired[list[SceneRedoResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

SceneSkipUndoParams = TypedDict("SceneSkipUndoParams", {
    "author": NotRequired[str],
})

SceneHistoryParams = TypedDict("SceneHistoryParams", {
    "id": NotRequired[str],
    "path": NotRequired[str],
    "author": NotRequired[str],
    "limit": NotRequired[int],
    "cursor": NotRequired[str | None],
})

SceneHistoryResultChangesItem = TypedDict("SceneHistoryResultChangesItem", {
    "revision": int,
    "tick": int,
    "time": NotRequired[int],
    "author": str,
    "origin": str,
    "label": NotRequired[str],
    "gesture": NotRequired[str],
    "id": str,
    "path": str,
    "old": NotRequired[Any],
    "new": NotRequired[Any],
})

SceneHistoryResultAuthorsItemUndo = TypedDict("SceneHistoryResultAuthorsItemUndo", {
    "steps": int,
    "revision": NotRequired[int],
    "label": NotRequired[str],
})

SceneHistoryResultAuthorsItemRedo = TypedDict("SceneHistoryResultAuthorsItemRedo", {
    "steps": int,
    "revision": NotRequired[int],
    "label": NotRequired[str],
})

SceneHistoryResultAuthorsItem = TypedDict("SceneHistoryResultAuthorsItem", {
    "author": str,
    "undo": SceneHistoryResultAuthorsItemUndo,
    "redo": SceneHistoryResultAuthorsItemRedo,
})

SceneHistoryResult = TypedDict("SceneHistoryResult", {
    "changes": list[SceneHistoryResultChangesItem],
    "cursor": str | None,
    "since": int,
    "authors": list[SceneHistoryResultAuthorsItem],
})

SceneExplainParams = TypedDict("SceneExplainParams", {
    "id": str,
})

SceneExplainResultConvertersItem = TypedDict("SceneExplainResultConvertersItem", {
    "component": str,
    "phase": str,
    "revision": NotRequired[int],
    "because": str,
    "reads": list[str],
    "error": NotRequired[str],
})

SceneExplainResult = TypedDict("SceneExplainResult", {
    "id": str,
    "source": str | None,
    "entities": list[str],
    "converters": list[SceneExplainResultConvertersItem],
    "unconverted": NotRequired[str],
})

WorldGetParams = TypedDict("WorldGetParams", {
    "entity": str,
})

WorldEditParams = TypedDict("WorldEditParams", {
    "ops": list[Operation],
    "author": NotRequired[str],
})

WorldEditResult = TypedDict("WorldEditResult", {
    "created": list[str],
})

WorldHashResult = TypedDict("WorldHashResult", {
    "hash": str,
    "tick": int,
})

WorldVerifyResult = TypedDict("WorldVerifyResult", {
    "equal": bool,
    "differences": ChangeSet,
    "stale": list[str],
})

WorldQueryParams = TypedDict("WorldQueryParams", {
    "entities": NotRequired[list[str]],
    "all": NotRequired[list[str]],
    "any": NotRequired[list[str]],
    "none": NotRequired[list[str]],
    "components": NotRequired[list[str]],
    "includeDisabled": NotRequired[bool],
    "includePrefab": NotRequired[bool],
    "limit": NotRequired[int],
    "cursor": NotRequired[str | None],
})

WorldQueryResult = TypedDict("WorldQueryResult", {
    "entities": list[Entity],
    "cursor": str | None,
})

WorldDifferencesParams = TypedDict("WorldDifferencesParams", {
    "entities": NotRequired[list[str]],
    "limit": NotRequired[int],
    "cursor": NotRequired[str | None],
})

WorldDifferencesResultChangedItem = TypedDict("WorldDifferencesResultChangedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

WorldDifferencesResult = TypedDict("WorldDifferencesResult", {
    "changed": list[WorldDifferencesResultChangedItem],
    "spawned": list[str],
    "destroyed": list[str],
    "cursor": str | None,
})

WorldResetParams = TypedDict("WorldResetParams", {
    "entity": str,
    "paths": NotRequired[list[str]],
    "descendants": NotRequired[bool],
    "author": NotRequired[str],
})

SceneKeepParams = TypedDict("SceneKeepParams", {
    "entity": str,
    "paths": NotRequired[list[str]],
    "author": NotRequired[str],
    "label": NotRequired[str],
    "ifRevision": NotRequired[int],
    "dryRun": NotRequired[bool],
    "gesture": NotRequired[str],
})

SceneKeepResultSkippedItem = TypedDict("SceneKeepResultSkippedItem", {
    "path": str,
    "reason": str,
})

SceneKeepResultOverwrittenItem = TypedDict("SceneKeepResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneKeepResultMissedItem = TypedDict("SceneKeepResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SceneKeepResult = TypedDict("SceneKeepResult", {
    "ops": list[Operation],
    "skipped": list[SceneKeepResultSkippedItem],
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SceneKeepResultOverwrittenItem]],
    "missed": NotRequired[list[SceneKeepResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

PlayStartParams = TypedDict("PlayStartParams", {
    "author": NotRequired[str],
})

PlayStartResult = TypedDict("PlayStartResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "interrupted": NotRequired[bool],
})

PlayPauseParams = TypedDict("PlayPauseParams", {
    "author": NotRequired[str],
})

PlayPauseResult = TypedDict("PlayPauseResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "interrupted": NotRequired[bool],
})

PlayStopParams = TypedDict("PlayStopParams", {
    "author": NotRequired[str],
})

PlayStopResult = TypedDict("PlayStopResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "interrupted": NotRequired[bool],
})

PlayStatusResult = TypedDict("PlayStatusResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "interrupted": NotRequired[bool],
})

PlayStepParams = TypedDict("PlayStepParams", {
    "ticks": NotRequired[int],
    "author": NotRequired[str],
})

PlayStepResult = TypedDict("PlayStepResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "interrupted": NotRequired[bool],
})

PlaySpeedParams = TypedDict("PlaySpeedParams", {
    "speed": float,
})

PlaySpeedResult = TypedDict("PlaySpeedResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "interrupted": NotRequired[bool],
})

PlayTimingsParams = TypedDict("PlayTimingsParams", {
    "ticks": NotRequired[int],
})

PlayTimingsResultWork = TypedDict("PlayTimingsResultWork", {
    "p50": float,
    "p99": float,
    "max": float,
})

PlayTimingsResultResponse = TypedDict("PlayTimingsResultResponse", {
    "p50": float,
    "p99": float,
    "max": float,
})

PlayTimingsResult = TypedDict("PlayTimingsResult", {
    "ticks": int,
    "work": PlayTimingsResultWork,
    "response": PlayTimingsResultResponse,
})

PlayInputParams = TypedDict("PlayInputParams", {
    "key": str,
    "down": bool,
    "author": NotRequired[str],
})

PlayInputResult = TypedDict("PlayInputResult", {
    "tick": int,
})

RecordStartParams = TypedDict("RecordStartParams", {
    "path": str,
})

RecordStartResult = TypedDict("RecordStartResult", {
    "recording": bool,
    "path": NotRequired[str],
    "ticks": NotRequired[int],
    "edits": NotRequired[int],
    "failure": NotRequired[str],
    "buffered": int,
})

RecordStopResult = TypedDict("RecordStopResult", {
    "path": str,
    "ticks": int,
    "edits": int,
    "hash": str,
})

RecordStatusResult = TypedDict("RecordStatusResult", {
    "recording": bool,
    "path": NotRequired[str],
    "ticks": NotRequired[int],
    "edits": NotRequired[int],
    "failure": NotRequired[str],
    "buffered": int,
})

RecordSaveParams = TypedDict("RecordSaveParams", {
    "path": str,
    "ticks": NotRequired[int],
})

RecordSaveResult = TypedDict("RecordSaveResult", {
    "path": str,
    "ticks": int,
    "edits": int,
    "hash": str,
})

RecordListResultRecordingsItem = TypedDict("RecordListResultRecordingsItem", {
    "path": str,
    "bytes": int,
    "modified": int,
})

RecordListResult = TypedDict("RecordListResult", {
    "recordings": list[RecordListResultRecordingsItem],
})

RecordRewindParams = TypedDict("RecordRewindParams", {
    "ticks": int,
    "author": NotRequired[str],
})

RecordRewindResult = TypedDict("RecordRewindResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
})

RecordApplyParams = TypedDict("RecordApplyParams", {
    "path": str,
    "author": NotRequired[str],
})

RecordApplyResultMisfitsItem = TypedDict("RecordApplyResultMisfitsItem", {
    "line": int,
    "author": str,
    "label": NotRequired[str],
    "message": str,
})

RecordApplyResult = TypedDict("RecordApplyResult", {
    "revision": int,
    "applied": int,
    "skipped": int,
    "misfits": list[RecordApplyResultMisfitsItem],
})

PlaybackStatusResult = TypedDict("PlaybackStatusResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "position": int,
    "line": int,
    "ticks": int,
    "edits": int,
    "speed": float,
    "cut": bool,
    "mismatch": NotRequired[str],
})

PlaybackSeekParams = TypedDict("PlaybackSeekParams", {
    "position": NotRequired[int],
    "line": NotRequired[int],
})

PlaybackSeekResult = TypedDict("PlaybackSeekResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "position": int,
    "line": int,
    "ticks": int,
    "edits": int,
    "speed": float,
    "cut": bool,
    "mismatch": NotRequired[str],
})

PlaybackBranchParams = TypedDict("PlaybackBranchParams", {
    "author": NotRequired[str],
})

PlaybackBranchResult = TypedDict("PlaybackBranchResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
})

PlaybackOpenParams = TypedDict("PlaybackOpenParams", {
    "path": NotRequired[str],
    "text": NotRequired[str],
    "position": NotRequired[int],
})

PlaybackOpenResult = TypedDict("PlaybackOpenResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
    "position": int,
    "line": int,
    "ticks": int,
    "edits": int,
    "speed": float,
    "cut": bool,
    "mismatch": NotRequired[str],
})

PlaybackCloseResult = TypedDict("PlaybackCloseResult", {
    "state": Literal["stopped", "playing", "paused"],
    "tick": int,
    "revision": int,
})

TimelineGetParams = TypedDict("TimelineGetParams", {
    "limit": NotRequired[int],
})

TimelineGetResultMarksItem = TypedDict("TimelineGetResultMarksItem", {
    "position": int,
    "author": str,
    "label": NotRequired[str],
    "origin": NotRequired[str],
})

TimelineGetResult = TypedDict("TimelineGetResult", {
    "source": Literal["live", "branch", "past", "recording"],
    "start": int,
    "end": int,
    "position": int,
    "speed": float,
    "waiting": int,
    "recording": NotRequired[str],
    "failure": NotRequired[str],
    "marks": list[TimelineGetResultMarksItem],
    "complete": bool,
})

TimelineSubscribeResult = TypedDict("TimelineSubscribeResult", {
    "subscription": int,
})

PresenceSetParams = TypedDict("PresenceSetParams", {
    "author": NotRequired[str],
    "name": NotRequired[str],
    "selection": NotRequired[list[str]],
})

PresenceSetResult = TypedDict("PresenceSetResult", {
    "person": int,
})

PresenceListResultPeopleItem = TypedDict("PresenceListResultPeopleItem", {
    "person": int,
    "author": str,
    "name": str,
    "selection": list[str],
})

PresenceListResult = TypedDict("PresenceListResult", {
    "people": list[PresenceListResultPeopleItem],
})

PresenceSubscribeResult = TypedDict("PresenceSubscribeResult", {
    "subscription": int,
})

WorldArchetypesResultArchetypesItem = TypedDict("WorldArchetypesResultArchetypesItem", {
    "components": list[str],
    "entities": int,
    "chunks": int,
    "chunkRows": int,
    "capacity": int,
    "bytes": int,
})

WorldArchetypesResult = TypedDict("WorldArchetypesResult", {
    "archetypes": list[WorldArchetypesResultArchetypesItem],
})

SceneUnsavedParams = TypedDict("SceneUnsavedParams", {
    "limit": NotRequired[int],
})

SceneUnsavedResultChangesItem = TypedDict("SceneUnsavedResultChangesItem", {
    "file": str,
    "id": str,
    "path": str,
    "old": NotRequired[Any],
    "new": NotRequired[Any],
})

SceneUnsavedResult = TypedDict("SceneUnsavedResult", {
    "changes": list[SceneUnsavedResultChangesItem],
    "total": int,
})

SystemsListResultSystemsItemSettings = TypedDict("SystemsListResultSystemsItemSettings", {
    "type": str,
    "object": str | None,
    "value": dict[str, Any],
})

SystemsListResultSystemsItemActionsItem = TypedDict("SystemsListResultSystemsItemActionsItem", {
    "method": str,
    "description": str,
    "readOnly": bool,
    "params": NotRequired[str],
})

SystemsListResultSystemsItemTime = TypedDict("SystemsListResultSystemsItemTime", {
    "last": float,
    "mean": float,
    "max": float,
})

SystemsListResultSystemsItem = TypedDict("SystemsListResultSystemsItem", {
    "name": str,
    "description": NotRequired[str],
    "group": Literal["begin", "simulation", "derive", "end"],
    "enabled": bool,
    "required": bool,
    "before": list[str],
    "after": list[str],
    "entities": NotRequired[int],
    "settings": NotRequired[SystemsListResultSystemsItemSettings],
    "actions": list[SystemsListResultSystemsItemActionsItem],
    "time": SystemsListResultSystemsItemTime,
})

SystemsListResult = TypedDict("SystemsListResult", {
    "systems": list[SystemsListResultSystemsItem],
    "object": str | None,
    "problem": NotRequired[str],
})

SystemsEditParams = TypedDict("SystemsEditParams", {
    "system": NotRequired[str],
    "enabled": NotRequired[bool],
    "settings": NotRequired[dict[str, Any]],
    "order": NotRequired[list[str]],
    "author": NotRequired[str],
    "label": NotRequired[str],
    "ifRevision": NotRequired[int],
    "dryRun": NotRequired[bool],
    "gesture": NotRequired[str],
})

SystemsEditResultOverwrittenItem = TypedDict("SystemsEditResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SystemsEditResultMissedItem = TypedDict("SystemsEditResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SystemsEditResult = TypedDict("SystemsEditResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SystemsEditResultOverwrittenItem]],
    "missed": NotRequired[list[SystemsEditResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

EventsSubscribeParams = TypedDict("EventsSubscribeParams", {
    "types": NotRequired[list[str]],
})

EventsSubscribeResult = TypedDict("EventsSubscribeResult", {
    "subscription": int,
})

SceneSubscribeParams = TypedDict("SceneSubscribeParams", {
    "since": NotRequired[int],
})

SceneSubscribeResult = TypedDict("SceneSubscribeResult", {
    "subscription": int,
    "revision": int,
    "snapshotNeeded": NotRequired[bool],
})

WorldSubscribeParams = TypedDict("WorldSubscribeParams", {
    "entities": NotRequired[list[str]],
    "all": NotRequired[list[str]],
    "any": NotRequired[list[str]],
    "none": NotRequired[list[str]],
    "components": NotRequired[list[str]],
    "includeDisabled": NotRequired[bool],
    "includePrefab": NotRequired[bool],
    "rate": NotRequired[float],
})

WorldSubscribeResult = TypedDict("WorldSubscribeResult", {
    "subscription": int,
})

PlaySubscribeResult = TypedDict("PlaySubscribeResult", {
    "subscription": int,
})

UnsubscribeParams = TypedDict("UnsubscribeParams", {
    "subscription": int,
})

ViewportSubscribeParams = TypedDict("ViewportSubscribeParams", {
    "components": NotRequired[list[str]],
    "overlays": NotRequired[list[str]],
    "state": NotRequired[Literal["live", "editing"]],
    "rate": NotRequired[float],
    "cull": NotRequired[bool],
    "camera": NotRequired[list[float]],
    "margin": NotRequired[float],
    "minSize": NotRequired[float],
    "keep": NotRequired[list[str]],
    "extents": NotRequired[dict[str, float]],
})

ViewportSubscribeResult = TypedDict("ViewportSubscribeResult", {
    "subscription": int,
})

ViewportLookParams = TypedDict("ViewportLookParams", {
    "subscription": int,
    "camera": NotRequired[list[float]],
    "margin": NotRequired[float],
    "minSize": NotRequired[float],
    "keep": NotRequired[list[str]],
    "extents": NotRequired[dict[str, float]],
})

ViewportOverlaysResultOverlaysItem = TypedDict("ViewportOverlaysResultOverlaysItem", {
    "title": str,
    "type": str,
    "shown": bool,
})

ViewportOverlaysResult = TypedDict("ViewportOverlaysResult", {
    "overlays": list[ViewportOverlaysResultOverlaysItem],
})

GameAttachParams = TypedDict("GameAttachParams", {
    "name": str,
    "types": NotRequired[dict[str, dict[str, Any]]],
    "any": NotRequired[list[str]],
    "includePrefab": NotRequired[bool],
    "limit": NotRequired[int],
    "resume": NotRequired[bool],
})

GameAttachResult = TypedDict("GameAttachResult", {
    "subscription": int,
    "revision": int,
    "declared": list[str],
})

GameResumeParamsEntitiesItem = TypedDict("GameResumeParamsEntitiesItem", {
    "guid": str,
    "name": NotRequired[str],
    "components": NotRequired[dict[str, Any]],
})

GameResumeParams = TypedDict("GameResumeParams", {
    "entities": list[GameResumeParamsEntitiesItem],
    "more": NotRequired[bool],
})

GameAckParamsRejectedItem = TypedDict("GameAckParamsRejectedItem", {
    "index": int,
    "reason": str,
})

GameAckParams = TypedDict("GameAckParams", {
    "batch": int,
    "rejected": NotRequired[list[GameAckParamsRejectedItem]],
})

GameReportParams = TypedDict("GameReportParams", {
    "values": dict[str, dict[str, Any]],
})

GameListResultGamesItemRejectionsItem = TypedDict("GameListResultGamesItemRejectionsItem", {
    "op": Literal["create", "set", "unset", "delete"],
    "guid": str,
    "path": NotRequired[str],
    "reason": str,
})

GameListResultGamesItem = TypedDict("GameListResultGamesItem", {
    "game": int,
    "name": str,
    "state": Literal["syncing", "live", "stalled"],
    "revision": int,
    "entities": int,
    "pending": int,
    "accepted": int,
    "rejected": int,
    "rejections": list[GameListResultGamesItemRejectionsItem],
    "problem": NotRequired[str],
    "values": dict[str, dict[str, Any]],
})

GameListResult = TypedDict("GameListResult", {
    "games": list[GameListResultGamesItem],
})

GameSubscribeParams = TypedDict("GameSubscribeParams", {
    "entities": NotRequired[list[str]],
})

GameSubscribeResult = TypedDict("GameSubscribeResult", {
    "subscription": int,
})

SubsceneListResultSubscenesItemSectionsItem = TypedDict("SubsceneListResultSubscenesItemSectionsItem", {
    "guid": str,
    "number": int,
    "state": Literal["unloaded", "loading", "loaded", "unloading", "failed"],
    "wanted": bool,
    "entities": NotRequired[int],
    "min": list[float],
    "max": list[float],
})

SubsceneListResultSubscenesItem = TypedDict("SubsceneListResultSubscenesItem", {
    "id": str,
    "scene": str,
    "open": bool,
    "stale": bool,
    "sections": list[SubsceneListResultSubscenesItemSectionsItem],
})

SubsceneListResult = TypedDict("SubsceneListResult", {
    "subscenes": list[SubsceneListResultSubscenesItem],
    "bakes": int,
})

SubsceneOpenParams = TypedDict("SubsceneOpenParams", {
    "id": str,
    "author": NotRequired[str],
})

SubsceneOpenResultOverwrittenItem = TypedDict("SubsceneOpenResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SubsceneOpenResultMissedItem = TypedDict("SubsceneOpenResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SubsceneOpenResult = TypedDict("SubsceneOpenResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SubsceneOpenResultOverwrittenItem]],
    "missed": NotRequired[list[SubsceneOpenResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

SubsceneCloseParams = TypedDict("SubsceneCloseParams", {
    "id": str,
    "author": NotRequired[str],
})

SubsceneCloseResultOverwrittenItem = TypedDict("SubsceneCloseResultOverwrittenItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SubsceneCloseResultMissedItem = TypedDict("SubsceneCloseResultMissedItem", {
    "guid": str,
    "path": NotRequired[str],
    "authored": NotRequired[Any],
    "runtime": NotRequired[Any],
})

SubsceneCloseResult = TypedDict("SubsceneCloseResult", {
    "revision": int,
    "created": list[str],
    "converted": int,
    "types": NotRequired[list[str]],
    "overwritten": NotRequired[list[SubsceneCloseResultOverwrittenItem]],
    "missed": NotRequired[list[SubsceneCloseResultMissedItem]],
    "problems": NotRequired[list[Problem]],
})

RpcDiscoverResult = TypedDict("RpcDiscoverResult", {
    "openrpc": str,
    "info": dict[str, str],
    "methods": list[dict[str, Any]],
    "components": dict[str, Any],
    "x-notifications": dict[str, dict[str, Any]],
})

SchemaListResultTypesItem = TypedDict("SchemaListResultTypesItem", {
    "name": str,
    "description": NotRequired[str],
    "authoring": bool,
    "runtime": bool,
    "shared": bool,
    "derived": bool,
    "declared": bool,
    "fields": dict[str, "Field"],
})

SchemaListResult = TypedDict("SchemaListResult", {
    "types": list[SchemaListResultTypesItem],
})

GravityRestartParams = TypedDict("GravityRestartParams", {
    "author": NotRequired[str],
})

GravityRestartResult = TypedDict("GravityRestartResult", {
})

Physics2DPushParams = TypedDict("Physics2DPushParams", {
    "entity": NotRequired[str | None],
    "impulse": NotRequired[list[float]],
    "author": NotRequired[str],
})

Physics2DPushResult = TypedDict("Physics2DPushResult", {
})

TrafficReportParams = TypedDict("TrafficReportParams", {
    "author": NotRequired[str],
})

TrafficReportResultRoadsItem = TypedDict("TrafficReportResultRoadsItem", {
    "road": NotRequired[str | None],
    "leaves": NotRequired[str | None],
    "joins": NotRequired[str | None],
    "length": NotRequired[float],
    "vehicles": NotRequired[int],
    "meanSpeed": NotRequired[float],
})

TrafficReportResult = TypedDict("TrafficReportResult", {
    "vehicles": NotRequired[int],
    "roads": NotRequired[list[TrafficReportResultRoadsItem]],
})

TrafficClearParams = TypedDict("TrafficClearParams", {
    "author": NotRequired[str],
})

TrafficClearResult = TypedDict("TrafficClearResult", {
})

ViewerLookParams = TypedDict("ViewerLookParams", {
    "position": NotRequired[list[float]],
    "rotation": NotRequired[list[float]],
    "fov": NotRequired[float],
    "size": NotRequired[float],
    "near": NotRequired[float],
    "far": NotRequired[float],
    "priority": NotRequired[int],
    "aspect": NotRequired[float],
    "author": NotRequired[str],
})

ViewerLookResult = TypedDict("ViewerLookResult", {
})

ViewerReleaseParams = TypedDict("ViewerReleaseParams", {
    "author": NotRequired[str],
})

ViewerReleaseResult = TypedDict("ViewerReleaseResult", {
})

MusicPlayParams = TypedDict("MusicPlayParams", {
    "layer": NotRequired[int],
    "author": NotRequired[str],
})

MusicPlayResult = TypedDict("MusicPlayResult", {
})


class Calls(ABC):
    """Gives each method of the protocol its types."""

    @abstractmethod
    async def request(self, method: str, params: object = None) -> Any:
        """Calls any method, without types."""

    @overload
    async def call(
        self, method: Literal["scene.edit"], params: SceneEditParams
    ) -> SceneEditResult:
        """Edits the scene, and patches the result into the live world."""

    @overload
    async def call(
        self, method: Literal["asset.reload"], params: AssetReloadParams
    ) -> AssetReloadResult:
        """Reconverts whatever read a file that has changed on disk."""

    @overload
    async def call(
        self, method: Literal["scene.get"], params: SceneGetParams
    ) -> SceneGetResult:
        """Returns an object as a scene file would hold it."""

    @overload
    async def call(
        self, method: Literal["scene.list"], params: SceneListParams = ...
    ) -> SceneListResult:
        """Lists a page of an object's children."""

    @overload
    async def call(
        self, method: Literal["scene.search"], params: SceneSearchParams = ...
    ) -> SceneSearchResult:
        """Finds objects by name, id or component."""

    @overload
    async def call(
        self, method: Literal["scene.inspect"], params: SceneInspectParams
    ) -> SceneInspectResult:
        """Returns objects, and where each differs from its prefab."""

    @overload
    async def call(
        self, method: Literal["scene.locate"], params: SceneLocateParams
    ) -> SceneLocateResult:
        """Says where objects are in the hierarchy."""

    @overload
    async def call(
        self, method: Literal["scene.copy"], params: SceneCopyParams
    ) -> SceneCopyResult:
        """Returns objects and their descendants, for the operation paste."""

    @overload
    async def call(
        self, method: Literal["world.spawned"], params: WorldSpawnedParams = ...
    ) -> WorldSpawnedResult:
        """Lists a page of the entities that were made at run time."""

    @overload
    async def call(
        self, method: Literal["project.list"], params: ProjectListParams = ...
    ) -> ProjectListResult:
        """Lists a folder of the project, without its hidden entries."""

    @overload
    async def call(
        self, method: Literal["scene.info"]
    ) -> SceneInfoResult:
        """Describes the open scene."""

    @overload
    async def call(
        self, method: Literal["scene.problems"]
    ) -> SceneProblemsResult:
        """Lists the scene's errors and warnings."""

    @overload
    async def call(
        self, method: Literal["scene.save"], params: SceneSaveParams = ...
    ) -> SceneSaveResult:
        """Writes every edited file."""

    @overload
    async def call(
        self, method: Literal["scene.open"], params: SceneOpenParams
    ) -> SceneOpenResult:
        """Switches to another scene."""

    @overload
    async def call(
        self, method: Literal["scene.discard"]
    ) -> SceneDiscardResult:
        """Gives up unsaved edits and conflicts, and opens the scene again."""

    @overload
    async def call(
        self, method: Literal["scene.conflicts"], params: SceneConflictsParams = ...
    ) -> SceneConflictsResult:
        """Lists the unsaved values that lost to a change in a file."""

    @overload
    async def call(
        self, method: Literal["scene.resolve"], params: SceneResolveParams
    ) -> SceneResolveResult:
        """Ends a conflict, taking one of its two values."""

    @overload
    async def call(
        self, method: Literal["scene.undo"], params: SceneUndoParams = ...
    ) -> SceneUndoResult:
        """Takes back the author's last edit or gesture, as a new edit."""

    @overload
    async def call(
        self, method: Literal["scene.redo"], params: SceneRedoParams = ...
    ) -> SceneRedoResult:
        """Takes back the author's last undo, as a new edit."""

    @overload
    async def call(
        self, method: Literal["scene.skipUndo"], params: SceneSkipUndoParams = ...
    ) -> None:
        """Leaves the author's last edit as it is, so that undo reaches earlier ones."""

    @overload
    async def call(
        self, method: Literal["scene.history"], params: SceneHistoryParams = ...
    ) -> SceneHistoryResult:
        """Lists who changed which field, when and from what."""

    @overload
    async def call(
        self, method: Literal["scene.explain"], params: SceneExplainParams
    ) -> SceneExplainResult:
        """Says what an object converted to, and why each converter last ran."""

    @overload
    async def call(
        self, method: Literal["world.get"], params: WorldGetParams
    ) -> Entity:
        """Returns a live entity."""

    @overload
    async def call(
        self, method: Literal["world.edit"], params: WorldEditParams
    ) -> WorldEditResult:
        """Edits the live world as the game would, leaving the scene alone."""

    @overload
    async def call(
        self, method: Literal["world.hash"]
    ) -> WorldHashResult:
        """Hashes the live world, whatever its order in memory."""

    @overload
    async def call(
        self, method: Literal["world.verify"]
    ) -> WorldVerifyResult:
        """Compares the incremental bake with a fresh one."""

    @overload
    async def call(
        self, method: Literal["world.query"], params: WorldQueryParams = ...
    ) -> WorldQueryResult:
        """Returns a page of the live entities that match a filter."""

    @overload
    async def call(
        self, method: Literal["world.differences"], params: WorldDifferencesParams = ...
    ) -> WorldDifferencesResult:
        """Returns a page of where the live world differs from the bake."""

    @overload
    async def call(
        self, method: Literal["world.reset"], params: WorldResetParams
    ) -> None:
        """Puts an entity back in its authored state, even if the game destroyed it."""

    @overload
    async def call(
        self, method: Literal["scene.keep"], params: SceneKeepParams
    ) -> SceneKeepResult:
        """Edits the scene so that an entity's live values are the authored ones."""

    @overload
    async def call(
        self, method: Literal["play.start"], params: PlayStartParams = ...
    ) -> PlayStartResult:
        """Starts or resumes play."""

    @overload
    async def call(
        self, method: Literal["play.pause"], params: PlayPauseParams = ...
    ) -> PlayPauseResult:
        """Pauses, keeping the game's state."""

    @overload
    async def call(
        self, method: Literal["play.stop"], params: PlayStopParams = ...
    ) -> PlayStopResult:
        """Resets the live world to the bake, and the tick to 0."""

    @overload
    async def call(
        self, method: Literal["play.status"]
    ) -> PlayStatusResult:
        """Tells whether the world is playing."""

    @overload
    async def call(
        self, method: Literal["play.step"], params: PlayStepParams = ...
    ) -> PlayStepResult:
        """Runs some ticks, and leaves the world paused."""

    @overload
    async def call(
        self, method: Literal["play.speed"], params: PlaySpeedParams
    ) -> PlaySpeedResult:
        """Sets how fast time passes, live or in a recording."""

    @overload
    async def call(
        self, method: Literal["play.timings"], params: PlayTimingsParams = ...
    ) -> PlayTimingsResult:
        """Tells how long the latest ticks of play took."""

    @overload
    async def call(
        self, method: Literal["play.input"], params: PlayInputParams
    ) -> PlayInputResult:
        """Presses or releases a key."""

    @overload
    async def call(
        self, method: Literal["record.start"], params: RecordStartParams
    ) -> RecordStartResult:
        """Starts writing the session to a file."""

    @overload
    async def call(
        self, method: Literal["record.stop"]
    ) -> RecordStopResult:
        """Ends the recording."""

    @overload
    async def call(
        self, method: Literal["record.status"]
    ) -> RecordStatusResult:
        """Tells what is being recorded and kept."""

    @overload
    async def call(
        self, method: Literal["record.save"], params: RecordSaveParams
    ) -> RecordSaveResult:
        """Writes the recent past as a recording."""

    @overload
    async def call(
        self, method: Literal["record.list"]
    ) -> RecordListResult:
        """Lists the recordings beside the scene, and in its folder "recordings"."""

    @overload
    async def call(
        self, method: Literal["record.rewind"], params: RecordRewindParams
    ) -> RecordRewindResult:
        """Takes the scene and the world back to an earlier tick."""

    @overload
    async def call(
        self, method: Literal["record.apply"], params: RecordApplyParams
    ) -> RecordApplyResult:
        """Makes a recording's scene edits in the open scene."""

    @overload
    async def call(
        self, method: Literal["playback.status"]
    ) -> PlaybackStatusResult:
        """Tells where in the recording the world is."""

    @overload
    async def call(
        self, method: Literal["playback.seek"], params: PlaybackSeekParams = ...
    ) -> PlaybackSeekResult:
        """Jumps forwards or backwards in the recording."""

    @overload
    async def call(
        self, method: Literal["playback.branch"], params: PlaybackBranchParams = ...
    ) -> PlaybackBranchResult:
        """Leaves the recording, and goes on live from here."""

    @overload
    async def call(
        self, method: Literal["playback.open"], params: PlaybackOpenParams = ...
    ) -> PlaybackOpenResult:
        """Plays a recording, or the recent past, while the session waits."""

    @overload
    async def call(
        self, method: Literal["playback.close"]
    ) -> PlaybackCloseResult:
        """Goes back to the session that waits, as it was left."""

    @overload
    async def call(
        self, method: Literal["timeline.get"], params: TimelineGetParams = ...
    ) -> TimelineGetResult:
        """Tells what stretch of time can be reached, and who edited when."""

    @overload
    async def call(
        self, method: Literal["timeline.subscribe"]
    ) -> TimelineSubscribeResult:
        """Sends timeline.changed, which is timeline.get without the marks."""

    @overload
    async def call(
        self, method: Literal["presence.set"], params: PresenceSetParams = ...
    ) -> PresenceSetResult:
        """Shows a name and a selection to the others, until this connection ends."""

    @overload
    async def call(
        self, method: Literal["presence.list"]
    ) -> PresenceListResult:
        """Lists who is here, and what they have selected."""

    @overload
    async def call(
        self, method: Literal["presence.subscribe"]
    ) -> PresenceSubscribeResult:
        """Sends presence.changed, with all who are here."""

    @overload
    async def call(
        self, method: Literal["world.archetypes"]
    ) -> WorldArchetypesResult:
        """Tells how the entities are spread over archetypes and chunks."""

    @overload
    async def call(
        self, method: Literal["scene.unsaved"], params: SceneUnsavedParams = ...
    ) -> SceneUnsavedResult:
        """Lists how the scene differs from its files, by object and field."""

    @overload
    async def call(
        self, method: Literal["systems.list"]
    ) -> SystemsListResult:
        """Lists the systems, with their settings, actions and timings."""

    @overload
    async def call(
        self, method: Literal["systems.edit"], params: SystemsEditParams = ...
    ) -> SystemsEditResult:
        """Switches, tunes or orders systems, by an edit of the scene."""

    @overload
    async def call(
        self, method: Literal["events.subscribe"], params: EventsSubscribeParams = ...
    ) -> EventsSubscribeResult:
        """Sends events.raised, with the events of each tick."""

    @overload
    async def call(
        self, method: Literal["scene.subscribe"], params: SceneSubscribeParams = ...
    ) -> SceneSubscribeResult:
        """Sends scene.changed for each edit, and scene.opened for a new scene."""

    @overload
    async def call(
        self, method: Literal["world.subscribe"], params: WorldSubscribeParams = ...
    ) -> WorldSubscribeResult:
        """Sends world.changed, which mirrors the entities that match a filter."""

    @overload
    async def call(
        self, method: Literal["play.subscribe"]
    ) -> PlaySubscribeResult:
        """Sends play.changed, with the state of play and whether edits are unsaved."""

    @overload
    async def call(
        self, method: Literal["unsubscribe"], params: UnsubscribeParams
    ) -> None:
        """Ends a subscription."""

    @overload
    async def call(
        self, method: Literal["viewport.subscribe"], params: ViewportSubscribeParams = ...
    ) -> ViewportSubscribeResult:
        """Sends binary frames with the matrix and look of each entity in view."""

    @overload
    async def call(
        self, method: Literal["viewport.look"], params: ViewportLookParams
    ) -> None:
        """Moves a subscription's camera, and answers once what it sees has been sent."""

    @overload
    async def call(
        self, method: Literal["viewport.overlays"]
    ) -> ViewportOverlaysResult:
        """Lists the overlays that frames can carry."""

    @overload
    async def call(
        self, method: Literal["game.attach"], params: GameAttachParams
    ) -> GameAttachResult:
        """Declares a game's types, and sends it game.batch and game.watched."""

    @overload
    async def call(
        self, method: Literal["game.resume"], params: GameResumeParams
    ) -> None:
        """Says what a game holds already, so that only the difference is sent."""

    @overload
    async def call(
        self, method: Literal["game.ack"], params: GameAckParams
    ) -> None:
        """Accepts or rejects each change of a batch, and lets the next one come."""

    @overload
    async def call(
        self, method: Literal["game.report"], params: GameReportParams
    ) -> None:
        """Replaces the runtime values shown for watched entities."""

    @overload
    async def call(
        self, method: Literal["game.list"]
    ) -> GameListResult:
        """Lists the attached games."""

    @overload
    async def call(
        self, method: Literal["game.subscribe"], params: GameSubscribeParams = ...
    ) -> GameSubscribeResult:
        """Sends game.changed, with the games as game.list gives them."""

    @overload
    async def call(
        self, method: Literal["subscene.list"]
    ) -> SubsceneListResult:
        """Lists the subscenes, and the state of their sections."""

    @overload
    async def call(
        self, method: Literal["subscene.open"], params: SubsceneOpenParams
    ) -> SubsceneOpenResult:
        """Opens a subscene for editing, keeping the game's state."""

    @overload
    async def call(
        self, method: Literal["subscene.close"], params: SubsceneCloseParams
    ) -> SubsceneCloseResult:
        """Closes a subscene that has no unsaved edits, keeping the game's state."""

    @overload
    async def call(
        self, method: Literal["rpc.discover"]
    ) -> RpcDiscoverResult:
        """Describes this protocol as an OpenRPC document."""

    @overload
    async def call(
        self, method: Literal["schema.list"]
    ) -> SchemaListResult:
        """Lists the component types."""

    @overload
    async def call(
        self, method: Literal["Gravity.restart"], params: GravityRestartParams = ...
    ) -> GravityRestartResult:
        """Sends every body back to the top."""

    @overload
    async def call(
        self, method: Literal["Physics2D.push"], params: Physics2DPushParams = ...
    ) -> Physics2DPushResult:
        """Gives a dynamic body an impulse."""

    @overload
    async def call(
        self, method: Literal["Traffic.report"], params: TrafficReportParams = ...
    ) -> TrafficReportResult:
        """Lists the roads, their junctions and their load."""

    @overload
    async def call(
        self, method: Literal["Traffic.clear"], params: TrafficClearParams = ...
    ) -> TrafficClearResult:
        """Destroys every vehicle that is under way."""

    @overload
    async def call(
        self, method: Literal["Viewer.look"], params: ViewerLookParams = ...
    ) -> ViewerLookResult:
        """Makes a tool's camera a viewer, or moves it."""

    @overload
    async def call(
        self, method: Literal["Viewer.release"], params: ViewerReleaseParams = ...
    ) -> ViewerReleaseResult:
        """Takes away the viewer that Viewer.look made."""

    @overload
    async def call(
        self, method: Literal["Music.play"], params: MusicPlayParams = ...
    ) -> MusicPlayResult:
        """Crossfades to a layer."""

    async def call(self, method: str, params: object = None) -> Any:
        """Returns the result, or raises RpcError."""
        return await self.request(method, params)
