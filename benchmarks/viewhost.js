// Shows one document in Amazon's web view host, which is loaded as `AplRenderer`. viewhost.py calls what is here.

const KEY_ACTIONS = { down: 0, up: 1 };
const POINTER_ACTIONS = { cancel: 0, down: 1, up: 2, move: 3 };
const TOUCH = 1;

const engineReady = AplRenderer.initEngine();
const requestFrame = requestAnimationFrame.bind(window);
const changes = { frames: 0, components: 0 };
let renderer;

// The host reads the time from Date.now and asks for each frame. Holding both lets the caller step it.
let now = 0;
let waiting = [];
Date.now = () => now;
window.requestAnimationFrame = (callback) => waiting.push(callback);

async function frame(clock) {
  const timestamp = await new Promise(requestFrame);
  now = clock();
  for (const callback of waiting.splice(0)) callback(timestamp);
}

const painted = () => new Promise((resolve) => requestFrame(() => setTimeout(resolve)));

async function load({ template, datasources, packages, screen }) {
  await engineReady;
  renderer = AplRenderer.default.create({
    content: AplRenderer.Content.create(JSON.stringify(template), JSON.stringify(datasources)),
    view: document.body,
    viewport: { width: screen.width, height: screen.height, dpi: screen.dpi, isRound: screen.shape === "round" },
    mode: screen.mode.toUpperCase(),
    theme: "dark",
    environment: {},
    utcTime: now,
    localTimeAdjustment: 0,
    notLoadFonts: true,
    logLevel: "warn",
    packageLoader: async (name) => JSON.stringify(packages[name]),
  });
  await renderer.init();
  const getDirty = renderer.context.getDirty.bind(renderer.context);
  renderer.context.getDirty = () => {
    const dirty = getDirty();
    changes.frames += 1;
    changes.components += dirty.length;
    return dirty;
  };
  await frame(() => now);
}

// The methods of the simulator's Engine that give input. Each advance is one frame.
const engine = {
  advance: (ms) => frame(() => now + ms),
  execute: (commands) => void renderer.executeCommands(JSON.stringify(commands)),
  key(action, code, key, repeat) {
    const modifiers = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
    renderer.context.handleKeyboard(KEY_ACTIONS[action], { code, key: key ?? code, repeat: !!repeat, ...modifiers });
  },
  pointer(action, x, y) {
    const scale = renderer.context.getScaleFactor();
    renderer.context.handlePointerEvent(POINTER_ACTIONS[action], x * scale, y * scale, 0, TOUCH);
  },
};

async function replay(calls) {
  const before = { ...changes };
  for (const [name, values] of calls) await engine[name](...values);
  await painted();
  return [changes.frames - before.frames, changes.components - before.components];
}

async function changedFramesPerSecond(seconds) {
  const [started, startedAt, before] = [performance.now(), now, changes.frames];
  while (now - startedAt < 1000 * seconds) await frame(() => startedAt + performance.now() - started);
  return (1000 * (changes.frames - before)) / (now - startedAt);
}
