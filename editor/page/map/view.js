// The world from above: its tools, and what it says of the sound that is traced.

import { newTable } from "../form/tables.js";
import { namesIn } from "../state/catalog.js";
import { isReadOnly, status } from "../state/connection.js";
import { isHeld, rehearse } from "../state/holds.js";
import { fill, h, say, set } from "../ui/dom.js";
import { count, percent, tidy, whole } from "../ui/format.js";
import { actionMenu } from "../ui/menu.js";
import { button, icon, iconButton, menu, toggle } from "../ui/widgets.js";
import { Stage } from "./stage.js";
import { World } from "./world.js";

/** @import { Point } from "../protocol.js" */

/**
 * @param {World} world
 * @param {NonNullable<Stage["traced"]>} traced
 */
function inWords({ live }, { mark, name }) {
  const reach =
    mark && [mark.min, mark.max].map((radius) => Number(radius.toPrecision(4))).join(" to ");
  const walls =
    live?.sightline?.walls.map(
      (wall) => `${wall.name} (${wall.material}, ${percent(wall.blocks)})`,
    ) ?? [];
  const blocked = [
    mark ? `${percent(mark.occlusion)} blocked` : walls.length && "blocked",
    walls.length && `by ${walls.join(", ")}`,
  ];
  const portalAt = (/** @type {Point} */ place) =>
    live?.portals.find(({ at }) => at.every((own, axis) => Math.abs(own - place[axis]) < 1e-3))
      ?.name;
  const way = (mark?.way ?? (walls.length ? live?.sightline?.way : undefined))
    ?.slice(1, -1)
    .map(portalAt);
  const through =
    way && `${mark && !mark.way ? "weaker by way of" : "by way of"} ${way.join(", ")}`;
  return [name, reach, blocked.filter(Boolean).join(" "), through].filter(Boolean).join(" · ");
}

export function mapView() {
  const world = new World();
  const stage = new Stage(world);
  const [summary, readout, levels] = [h("span"), h("span", "readout"), h("span", "part")];

  /** @returns {Point} The middle of the picture, at the height of the level's things. */
  function middle() {
    const heights = world.things
      .flatMap(({ points }) => points.map(([, y]) => y))
      .sort((a, b) => a - b);
    const height = heights.length
      ? (heights[heights.length >> 1] + heights[(heights.length - 1) >> 1]) / 2
      : 0;
    const [x, z] = stage.camera.centre.map((at) =>
      tidy(Math.round(at / stage.grain) * stage.grain),
    );
    return [x, tidy(height), z];
  }

  /** For a new thing: the middle, or the nearest place beside it that hides no other. */
  function vacancy() {
    const [[x, y, z], step] = [middle(), 30 * stage.grain];
    const centres = world.things.map(({ points }) =>
      [0, 2].map((axis) => (points[0][axis] + points[points.length - 1][axis]) / 2),
    );
    let aside = 0;
    const isThere = (/** @type {number[]} */ [ownX, ownZ]) =>
      Math.hypot(ownX - x - aside, ownZ - z - aside) < step / 2;
    while (centres.some(isThere)) aside += step;
    return /** @type {Point} */ ([tidy(x + aside), y, tidy(z + aside)]);
  }

  const fit = button([icon("fit"), "Fit"], () => stage.setMode("fit"), {
    "aria-pressed": true,
    title: "Show all (0)",
  });
  const follow = toggle("Follow", (isDown) => stage.setMode(isDown ? "follow" : "free"), {
    title: "Keep the listener in the middle",
  });
  stage.mode.watch((mode) => {
    set(fit, { "aria-pressed": mode === "fit" });
    set(follow, { "aria-pressed": mode === "follow" });
  });
  const listen = toggle(
    [icon("play"), "Listen"],
    (isDown) => rehearse({ level: isDown ? world.level : "", listener: middle() }),
    {
      title: "Play this level, with a listener to drag",
    },
  );

  let layout = "";
  function arrange() {
    const [names, hasGame] = [namesIn("level"), status.value?.game];
    set(listen, { hidden: hasGame || !world.level, "aria-pressed": isHeld("level") });
    const wanted = JSON.stringify([names, hasGame, world.level, world.chosen, isReadOnly()]);
    if (wanted === layout) return;
    layout = wanted;
    /** @param {string} level */
    const choose = (level) => {
      world.chosen = level;
      stage.mode.value = "fit";
      if (isHeld("level")) rehearse({ level });
    };
    /** @type {[string, string][]} */
    const own = hasGame
      ? [["", `The game’s${world.chosen || !world.level ? " level" : `: ${world.level}`}`]]
      : [];
    /** @param {string} section */
    const add = (section) => () =>
      newTable(section, { level: world.level, at: vacancy(), size: 100 * stage.grain });
    const actions = ["speaker", "zone", "portal"].map((section) => ({
      label: `${section}…`,
      run: add(section),
    }));
    fill(
      levels,
      names.length > 0 &&
        menu([...own, ...names], hasGame ? world.chosen : world.level, choose, {
          "aria-label": "Level",
        }),
      names.includes(world.level) &&
        !isReadOnly() &&
        actionMenu("+ New", actions, { "aria-label": "Add to the level" }),
    );
  }

  const toolbar = h(
    "div",
    "toolbar",
    iconButton("plus", "Zoom in (+)", () => stage.zoom(1.4)),
    iconButton("minus", "Zoom out (-)", () => stage.zoom(1 / 1.4)),
    [fit, follow, listen, levels],
    h("span", "legend", "clear", h("i", "scale"), "blocked"),
  );
  return {
    name: "Map",
    element: h("section", "view map", toolbar, stage.element, h("footer", {}, summary, readout)),
    focus: () => stage.element.focus(),
    async poll() {
      const { status: news, isNew } = await world.poll(stage.traced?.at);
      const [{ triangles, total }, { things, live }, { traced }] = [world.geometry, world, stage];
      const [zones, ...others] = ["zone", "speaker", "portal"].map(
        (kind) =>
          /** @type {const} */ ([things.filter((thing) => thing.kind === kind).length, kind]),
      );
      const parts = [
        live && count(live.voices.length, "positioned voice"),
        count(...zones),
        ...others.map((pair) => pair[0] && count(...pair)),
        (triangles.length / 7 < total ? `${whole(triangles.length / 7)} of ` : "") +
          count(total, "triangle"),
      ];
      say(
        summary,
        news.game || world.level
          ? parts.filter(Boolean).join(" · ")
          : "No game is attached, and the catalog has no level.",
      );
      say(readout, traced ? inWords(world, traced) : "");
      arrange();
      stage.draw(isNew);
      return news;
    },
  };
}
