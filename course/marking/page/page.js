// The marking page. Only `save` changes a mark, and only Enter or its button calls it.
// What a student or a marker wrote goes in by textContent. innerHTML is for our own Markdown.

const token = new URLSearchParams(location.search).get("token");
const $ = (id) => document.getElementById(id);

let questions = [];
let shown = null; // the answer on the screen, as the server described it
let busy = false;

async function ask(name, request) {
  let response;
  try {
    response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(30_000),
    });
  } catch {
    throw new Error("The server does not answer. Is `course homework review` still running?");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Runs one action at a time, so that a key pressed early cannot land on an unread answer.
async function act(action) {
  if (busy) return;
  busy = $("mark").readOnly = $("comment").readOnly = true;
  $("desk").ariaBusy = "true";
  $("trouble").textContent = "";
  try {
    await action();
  } catch (error) {
    $("trouble").textContent = error.message;
    $("status").textContent = "";
  } finally {
    busy = $("mark").readOnly = $("comment").readOnly = false;
    $("desk").ariaBusy = "false";
  }
}

// The entry that is being made

const boxes = () => [...$("items").querySelectorAll("input")];
const ticks = () => boxes().flatMap((box, at) => (box.checked ? [at] : []));
const isChanged = () =>
  shown !== null &&
  ($("mark").value.trim() !== shown.mark || $("comment").value.trim() !== shown.comment);

function addUpTicks() {
  const total = ticks().reduce((sum, at) => sum + shown.rubric[at][0], 0);
  $("mark").value = ticks().length ? String(Math.round(total * 100) / 100) : "";
  drawState();
}

function setMark(text) {
  for (const box of boxes()) box.checked = false;
  if ($("mark").value !== text) $("mark").value = text;
  drawState();
}

function addComment(line) {
  $("comment").value = [$("comment").value.trim(), line].filter(Boolean).join("\n");
  $("work").focus({ preventScroll: true });
  drawState();
}

function discard() {
  $("trouble").textContent = "";
  drawEntry();
}

// Talking to the server

async function load(question, move) {
  const handle = shown?.handle ?? "";
  const before = shown;
  shown = await ask("answer", { question, handle, move, names: $("names").checked });
  questions = questions.map((one) => (one.id === question ? shown.question : one));
  drawAnswer();
  if (before?.handle !== shown.handle) scrollTo(0, 0);
  await loadNotebook();
}

async function loadNotebook() {
  $("notebook").replaceChildren();
  if (!$("whole").open) return;
  const { handle } = shown;
  const { cells } = await ask("notebook", { handle, names: $("names").checked });
  if (handle === shown.handle) $("notebook").replaceChildren(...cells.flatMap(cellParts));
}

function refuseIfChanged() {
  if (isChanged()) throw new Error("This entry is not saved. Save it, or discard it with x.");
}

function go(move) {
  return act(async () => {
    refuseIfChanged();
    $("status").textContent = "";
    await load(shown.question.id, move);
  });
}

function openQuestion(id) {
  return act(async () => {
    refuseIfChanged();
    questions = (await ask("overview", {})).questions;
    const isOpen = questions.find((one) => one.id === id)?.unmarked > 0;
    $("status").textContent = "";
    await load(id, "stay");
    if (isOpen && shown.points !== null) await load(id, "unmarked");
    $("work").focus({ preventScroll: true });
  });
}

function stepQuestion(step) {
  const at = questions.findIndex((one) => one.id === shown.question.id);
  return openQuestion(questions.at((at + step) % questions.length).id);
}

function showNames() {
  const { question, handle } = shown;
  return act(async () => {
    const names = $("names").checked;
    shown.who = (await ask("answer", { question: question.id, handle, move: "stay", names })).who;
    drawPlace();
    await loadNotebook();
  });
}

async function save() {
  const { question, handle, answer, seen, place } = shown;
  const [mark, comment] = [$("mark").value, $("comment").value];
  if (!isChanged()) {
    if (shown.points === null) throw new Error("There is no mark to save. → passes over this answer.");
    $("status").textContent = "";
    return load(question.id, question.unmarked ? "unmarked" : "next");
  }
  const entry = { question: question.id, handle, answer, seen, mark, comment, ticks: ticks() };
  const reply = await ask("save", entry).catch((error) => {
    throw new Error(`Not saved. ${error.message}`);
  });
  if (reply.outcome === "clash") return showClash(reply);

  Object.assign(shown, { mark: mark.trim(), comment: comment.trim(), points: reply.points });
  const what = reply.points === null ? "no mark by hand" : `${reply.points} out of ${question.points}`;
  const said = `Saved ${what} for answer ${place} to ${question.id}.`;
  const isDone = reply.outcome === "saved" && (reply.points !== null || shown.auto !== null);
  await load(question.id, isDone ? "unmarked" : "stay").catch((error) => {
    drawState();
    throw new Error(`${said} ${error.message}`);
  });
  if (reply.outcome === "replaced") {
    throw new Error(
      "The answer that you read has been replaced. Your mark stays with it, and does not count " +
        "for the one shown now.",
    );
  }
  $("status").textContent = said + (shown.question.unmarked ? "" : ` ${whatIsLeft()}`);
}

function showClash(standing) {
  Object.assign(shown, standing);
  drawHistory();
  drawState();
  const { marker, points } = standing.history.find((one) => !one.state);
  throw new Error(
    `Not saved, as ${marker} has just given ${points ?? "a comment"} here. ` +
      "Save again to replace that, or keep it with x.",
  );
}

function whatIsLeft() {
  const open = questions.filter((one) => one.unmarked).map((one) => one.id);
  return open.length ? `Still to mark: ${open.join(", ")}.` : "Every answer has a mark.";
}

// Drawing

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const png = (encoded) => `data:image/png;base64,${encoded}`;

function drawPicture(id, encoded) {
  $(id).hidden = !encoded;
  if (encoded) $(id).src = png(encoded);
}

function cellParts({ code, source, text, pictures }) {
  return [
    make("pre", { className: code ? "" : "prose" }, source),
    ...(text ? [make("pre", { className: "printed" }, text)] : []),
    ...pictures.map((one) => make("img", { src: png(one), alt: "A picture in the notebook" })),
  ];
}

function questionButton({ id, title, unmarked }) {
  const properties = {
    type: "button",
    title,
    className: unmarked ? "open" : "",
    ariaCurrent: String(id === shown.question.id),
    onclick: () => openQuestion(id),
  };
  return make("button", properties, unmarked ? `${id} · ${unmarked} left` : `${id} ✓`);
}

function rubricItem([worth, html], at) {
  const box = make("input", { type: "checkbox", onchange: addUpTicks });
  const key = at < 9 ? make("kbd", {}, String(at + 1)) : make("span", {});
  return make("label", {}, key, box, make("b", {}, `+${worth}`), make("div", { innerHTML: html }));
}

function historyItem({ points, comment, marker, given_at, state }) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  const when = given_at ? `, ${new Date(given_at).toLocaleString(undefined, style)}` : "";
  const line = `${points ?? "No mark"} from ${marker}${when}${state && ` (${state})`}`;
  return make("li", { className: state ? "old" : "" }, line, comment && `\n${comment}`);
}

function drawAnswer() {
  const { question } = shown;
  $("desk").hidden = false;
  $("questions").replaceChildren(...questions.map(questionButton));
  $("heading").textContent = `${question.id}. ${question.title}`;
  drawPlace();
  $("prompt").innerHTML = shown.prompt;
  drawPicture("picture", shown.picture);
  $("picture").alt = shown.picture_alt;
  drawPicture("plot", shown.plot);
  for (const part of ["value", "note", "code"]) $(part).textContent = shown[part];
  drawGuide();
  drawHistory();
  drawEntry();
}

function drawPlace() {
  const { total, unmarked, clashes } = shown.question;
  $("place").textContent = `Answer ${shown.place} of ${total}${shown.who && `: ${shown.who}`}`;
  Object.assign($("progress"), { max: total, value: total - unmarked });
  $("left").textContent = `${total - unmarked} marked${clashes ? `, ${clashes} in a clash` : ""}`;
}

function drawGuide() {
  const verdict = shown.auto === null ? "Needs your mark." : `Automatic mark: ${shown.auto}.`;
  $("automatic").hidden = !shown.message;
  $("auto").textContent = `${verdict} ${shown.mistake}`;
  $("message").innerHTML = shown.message;
  $("rubric").hidden = !shown.rubric.length;
  $("items").replaceChildren(...shown.rubric.map(rubricItem));
  $("out-of").textContent = `out of ${shown.question.points}`;
  $("guidance").hidden = !shown.guide && !shown.key;
  $("guide").innerHTML = shown.guide;
  $("key").textContent = shown.key && `Key: ${shown.key}`;
  $("reuse").hidden = !shown.reusable.length;
  const button = (line) => make("button", { type: "button", onclick: () => addComment(line) }, line);
  $("reusable").replaceChildren(...shown.reusable.map(button));
}

function drawHistory() {
  $("past").hidden = !shown.history.length;
  $("history").replaceChildren(...shown.history.map(historyItem));
}

function drawEntry() {
  $("mark").value = shown.mark;
  $("comment").value = shown.comment;
  boxes().forEach((box, at) => (box.checked = shown.ticks.includes(at)));
  drawState();
}

function drawState() {
  let state = shown.points === null ? "No mark yet" : `Stands at ${shown.points}`;
  if (shown.clash) state = "Marks clash: give one";
  if (isChanged()) state = "Not saved";
  $("state").textContent = state;
  $("state").classList.toggle("attention", isChanged() || shown.clash);
}

// Keys and buttons

const KEYS = {
  ArrowLeft: () => go("previous"),
  ArrowRight: () => go("next"),
  ".": () => go("unmarked"),
  "[": () => stepQuestion(-1),
  "]": () => stepQuestion(1),
  0: () => setMark("0"),
  m: () => ($("mark").focus(), $("mark").select()),
  c: () => $("comment").focus(),
  r: () => $("reusable").firstChild?.focus(),
  n: () => $("names").click(),
  w: () => ($("whole").open = !$("whole").open),
  x: discard,
};

function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
  const isTyping = target === $("mark") || target === $("comment");
  if (key === "Escape") return () => $("work").focus({ preventScroll: true });
  if (key === "Enter") {
    const hasOwnUse = target.matches("textarea, button, summary");
    return ctrlKey || metaKey || !hasOwnUse ? () => act(save) : null;
  }
  // Many keyboards need AltGr or Option for a bracket.
  if (isTyping || metaKey || ((ctrlKey || altKey) && !"[]".includes(key))) return null;
  if (target.parentElement === $("reusable") && key === "ArrowDown") {
    return () => target.nextSibling?.focus();
  }
  if (target.parentElement === $("reusable") && key === "ArrowUp") {
    return () => target.previousSibling?.focus();
  }
  return /^[1-9]$/.test(key) ? () => boxes()[key - 1]?.click() : KEYS[key];
}

document.addEventListener("keydown", (event) => {
  const action = shown && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!busy && !(event.repeat && !event.key.startsWith("Arrow"))) action();
});

for (const move of ["previous", "next", "unmarked"]) {
  $(move).onclick = () => go(move).then(() => $("work").focus({ preventScroll: true }));
}
$("save").onclick = () => act(save).then(() => $("work").focus({ preventScroll: true }));
$("discard").onclick = () => (discard(), $("work").focus({ preventScroll: true }));
$("names").onchange = showNames;
$("whole").ontoggle = () => loadNotebook().catch((error) => ($("trouble").textContent = error.message));
$("mark").oninput = () => setMark($("mark").value);
$("comment").oninput = drawState;
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());

act(async () => {
  const overview = await ask("overview", {});
  questions = overview.questions;
  document.title = $("title").textContent = overview.title;
  $("marker").textContent = `Marking as ${overview.marker}`;
  const open = questions.filter((one) => one.unmarked);
  await load((open.find((one) => one.kind !== "auto") ?? open[0] ?? questions[0]).id, "unmarked");
  $("work").focus({ preventScroll: true });
});
