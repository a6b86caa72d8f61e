"""The Python client, as pip installs it, against the real server."""
import asyncio
import importlib
import unittest

from support import python_rig as rig

HOME = rig.install_client()
livelink = importlib.import_module("livelink")
Client = livelink.Client
raises = unittest.TestCase().assertRaisesRegex

TYPES = {"Wide": {"id": "u64", "debt": "i64"}}


def spinners(ids):
    return rig.make_project([{"id": id, "components": {"Spin": {}}} for id in ids], TYPES)


async def assert_mirrors(mirror, client, filter):
    page = await client.call("world.query", {**filter, "limit": 100_000})
    assert mirror.entities == {entity["guid"]: entity for entity in page["entities"]}


async def test_the_package_is_marked_as_typed():
    assert livelink.__file__ == str(HOME / "livelink/__init__.py")
    assert (HOME / "livelink/py.typed").exists()


async def test_a_transaction_applies_wholly_or_not_at_all():
    async with rig.serve(spinners("a")) as url, Client(url) as client:
        revision = (await client.call("scene.info"))["revision"]
        position = livelink.pointer("components", "Transform", "position")
        with raises(livelink.RpcError, "^/ops/1/value/1: .*position") as caught:
            async with client.transaction() as edit:
                edit.set("a", "/name", "A").set("a", position, [0, "up", 0])
        assert caught.exception.code == livelink.ErrorCode.INVALID_PARAMS
        with raises(KeyError, "mine"):
            async with client.transaction() as edit:
                edit.delete("a")
                raise KeyError("mine")
        assert (await client.call("world.get", {"entity": "a"}))["name"] == "a"

        wide = {"id": 2**64 - 1, "debt": -(2**63)}
        async with client.transaction(author="ada", if_revision=revision) as edit:
            edit.create("b", name="门/Tür 🚪", components={"Wide": wide}).move("a", "b")
        assert edit.result["created"] == ["b"] and edit.result["revision"] == revision + 1
        made = await client.call("world.get", {"entity": "b"})
        assert made["name"] == "门/Tür 🚪"
        assert {key: int(text) for key, text in made["components"]["Wide"].items()} == wide


async def test_a_call_that_fails_or_is_cancelled_harms_no_other():
    async with rig.serve(spinners("a")) as url, Client(url) as client:
        cancelled = asyncio.create_task(client.call("play.step"))
        await asyncio.sleep(0)
        cancelled.cancel()
        calls = [client.call("scene.get", {"id": id}) for id in ["\0", float("nan"), "a"]]
        nul, nan, good = await asyncio.gather(*calls, return_exceptions=True)
        assert nul.code == livelink.ErrorCode.UNREADABLE
        assert isinstance(nan, ValueError)
        assert good["id"] == "a"
    with raises(livelink.Disconnected, "not connected"):
        await client.call("play.status")


async def test_a_mirror_is_whole_at_once_and_current_when_an_edit_is_answered():
    project = spinners(f"o{i}" for i in range(6000))
    async with rig.serve(project) as url, Client(url) as client:
        filter = {"all": ["Spin"], "components": ["Spin"]}
        mirror = await client.mirror(filter)
        assert len(await anext(mirror)) == 6000
        await client.transaction().create("brief", components={"Spin": {}}).commit()
        async with client.transaction() as edit:
            edit.delete("brief").delete("o1").unset("o2", "/components/Spin")
            edit.set("o3", "/components/Spin/speed", 5).set("o4", "/name", "Four")
        assert mirror.entities["o3"]["components"]["Spin"]["speed"] == 5
        assert await anext(mirror) == {"o1", "o2", "o3", "o4"}
        await assert_mirrors(mirror, client, filter)
        with raises(livelink.RpcError, 'did you mean "Spin"'):
            await client.mirror({"all": ["Spinn"]})
    assert [guids async for guids in mirror] == []


async def test_a_subscription_that_is_left_unread_ends_and_makes_room():
    async with rig.serve(spinners("a")) as url, Client(url) as client:
        edits = await client.subscribe("scene.subscribe", backlog=2)
        for _ in range(2):
            await client.transaction().duplicate("a").commit()
        assert [(await anext(edits)).method for _ in range(2)] == ["subscribed", "scene.changed"]
        with raises(livelink.FellBehind, "2 events"):
            await anext(edits)
        for _ in range(300):  # More than the server allows at once.
            async with await client.subscribe("play.subscribe"):
                pass


async def test_after_a_lost_connection_or_a_restart_there_are_no_ghosts_and_no_edit_twice():
    project = spinners("abcd")
    async with rig.Gateway(None) as gateway:
        client = Client(gateway.url)
        async with rig.serve(project) as url, Client(url) as direct:
            gateway.target = url
            await client.connect()
            edits = await client.subscribe("scene.subscribe")
            mirror = await client.mirror()
            await client.transaction(label="before").set("d", "/name", "D").commit()
            await anext(mirror)

            gateway.cut()
            with raises(livelink.Disconnected, "lost"):
                await client.call("play.status")
            missed = direct.transaction(label="missed")
            await missed.delete("a").unset("b", "/components/Spin").commit()
            gateway.target = url
            assert await anext(mirror) == {"a", "b"}
            await assert_mirrors(mirror, client, {})
            heard = [await anext(edits) for _ in range(4)]
            labels = [params.get("label", method) for method, params in heard]
            assert labels == ["subscribed", "before", "subscribed", "missed"]

            gateway.cut()
            await direct.transaction().delete("c").commit()
        async with rig.serve(project) as gateway.target, client:
            await client.ready()
            await mirror.ready()
            assert sorted(mirror.entities) == ["b", "d"]
            assert (await anext(edits)).params["snapshotNeeded"]


async def test_over_tls_it_sends_its_token_and_trusts_only_whom_it_is_told_to():
    async with rig.serve(spinners("a"), "--tls", "--require-token", lines=5) as printed:
        url, link, read_link, _, ca = printed
        async with Client(link, ca=ca) as client:
            assert (await client.call("play.step"))["tick"] == 1
        async with Client(url, token=read_link.split("=")[1], ca=ca) as client:
            with raises(livelink.RpcError, "read-only"):
                await client.call("play.step")
        with raises(livelink.Disconnected, "401"):
            await Client(url, token="wrong", ca=ca).connect()
        with raises(livelink.Disconnected, "self.signed"):
            await Client(link).connect()


rig.run_tests(globals())
