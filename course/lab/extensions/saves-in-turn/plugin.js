// JupyterLab lets Ctrl-S begin while an autosave is under way. It then takes its own write for
// someone else's, and offers to discard the latest edits. Here each save waits for the last.
(() => {
  const inTurn = new WeakSet(); // a document can be open in two panels

  function saveInTurn(_panel, context) {
    if (inTurn.has(context)) return;
    inTurn.add(context);
    const save = context.save.bind(context);
    let running = null;
    let waiting = null; // one save serves all who ask meanwhile
    context.save = () => {
      if (running) {
        waiting ??= running.finally(() => (waiting = null)).then(context.save);
        return waiting;
      }
      running = save().finally(() => (running = null));
      return running;
    };
  }

  const plugin = {
    id: "saves-in-turn:plugin",
    autoStart: true,
    activate(app) {
      for (const kind of ["Notebook", "Editor"]) {
        app.docRegistry.addWidgetExtension(kind, { createNew: saveInTurn });
      }
    },
  };

  // What JupyterLab asks of a prebuilt extension. This one imports nothing, so it needs no build.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["saves-in-turn"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
