// The Sound panel. Its output meters read the samples that go to the speakers.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { frequency, tone, wav } from "../e2e/support/signal.mjs";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

async function openPanel(objects, files) {
  const server = await serve({ objects, files });
  const tab = await open(server);
  await tab.page.getByRole("tab", { name: "Sound" }).click();
  const set = (id, path, value) =>
    server.call("scene.edit", { ops: [{ op: "set", id, path, value }] });
  return { server, tab, page: tab.page, set };
}

test("each voice's level is shown, and a click plays the mix", async () => {
  const fan = { Transform: { position: [4, 0, 0] }, SoundEmitter: { clips: ["fan.wav"] } };
  const { server, tab, page, set } = await openPanel(
    [
      { id: "ears", components: { Viewer: {} } },
      { id: "fan", components: fan },
    ],
    { "fan.wav": wav([tone(50)], { bits: 24, rate: 2000 }) },
  );
  const decibels = (name) => () =>
    Promise.all(
      ["left", "right"].map((ear) =>
        tab.labelled(`${name} ${ear}`).evaluate(({ value }) => Math.round(value)),
      ),
    );
  await page.getByText("Play the game to hear it.").waitFor();
  await server.call("play.start");
  await eventually(decibels("fan.wav"), [-20, -5]);

  await tab.button("Listen").click();
  await eventually(decibels("Output"), [-26, -11]); // The clip is at half of full scale.
  await set("fan", "/components/Transform/position/0", -4);
  await eventually(decibels("Output"), [-11, -26]);
  writeFileSync(join(server.folder, "fan.wav"), wav([tone(50, 0.05)]));
  await eventually(decibels("Output"), [-31, -46]);

  await server.call("play.pause");
  await eventually(decibels("Output"), [-60, -60]);
  await page.getByRole("tab", { name: "World" }).click();
  await server.call("play.start");
  await page.getByRole("tab", { name: "Sound" }).click();
  await eventually(decibels("Output"), [-31, -46]);
  await tab.button("Mute").click();
  await tab.button("Listen").waitFor();
});

test("a fly-by reaches the speakers with its pitch and its delay", async () => {
  const car = {
    Transform: { position: [9, 15, 0] },
    VehicleSound: {},
    Gravity: { mass: 0, velocity: -60 },
  };
  const settings = { flyBys: ["pass.wav"], fullSpeed: 29 }; // So that its pitch is the highest, 4.
  const { server, tab, page, set } = await openPanel(
    [
      { id: "ears", components: { Viewer: {}, TrafficSoundSettings: settings } },
      { id: "car", components: car },
    ],
    { "pass.wav": wav([tone(8)], { rate: 400, seconds: 400 }) },
  );
  await page.evaluate(() => {
    const read = AnalyserNode.prototype.getFloatTimeDomainData;
    window.heard = new Map();
    AnalyserNode.prototype.getFloatTimeDomainData = function (samples) {
      read.call(this, samples);
      window.heard.set(this, { samples: [...samples], rate: this.context.sampleRate });
    };
  });
  await tab.button("Listen").click();
  await server.call("play.step", { ticks: 15 }); // It is now level with the listener,
  await set("car", "/components/Gravity/velocity", 0); // and stays there.
  await server.call("play.start");
  await page.getByText(/pitch 4.00, left (13.9|14.0) ms late/).waitFor();
  await eventually(
    async () => {
      const [left, right] = await page.evaluate(() => [...window.heard.values()]);
      const rise = ({ samples }, from) =>
        samples.findIndex((value, at) => at > from && samples[at - 1] < 0 && value >= 0);
      const late = (rise(left, rise(right, 0)) - rise(right, 0)) / left.rate;
      return { hertz: Math.round(frequency(left.samples, left.rate)), ms: Math.round(late * 1000) };
    },
    { hertz: 32, ms: 14 },
  );
});
