// The keyboard. Streamlit's own shortcuts know no numpad, and lose keys while a card is on its way.
(() => {
  if (window.lexforgeKeys) return;
  window.lexforgeKeys = true;

  const SCROLLING = ["PageDown", "PageUp", "ArrowDown", "ArrowUp", "Home", "End"];
  const EDITING = ["Tab", "Enter", "Backspace", "Escape"];
  const PATIENCE = 15000; // milliseconds, after which the server's answer is taken as lost

  const all = (selector) => [...document.querySelectorAll(selector)];
  const desk = () => document.querySelector("#drawn")?.dataset; // the last thing on a card
  const inputs = () => all(".st-key-entry input");
  const modelField = () => document.querySelector('.st-key-entry [class*="st-key-like"] input');
  const isTyping = () => document.activeElement.matches("input, textarea");

  let asked = null; // what the desk showed when a key was sent to the server, and when
  let ahead = []; // the keys that were typed since
  let focusedView = null;

  // By the key's place where the layout has no such character there, as on a Cyrillic keyboard.
  const shortcutOf = ({ key, code }) =>
    key === "Escape" ? "esc"
    : (/^[a-z0-9]$/i.test(key) ? key : code.match(/^(?:Key|Digit)(.)$/)?.[1])?.toLowerCase();

  function buttonFor(press) {
    const shortcut = shortcutOf(press);
    if (!shortcut || (isTyping() && shortcut !== "esc")) return null;
    return all(".st-key-desk button:enabled").find(
      (button) => button.querySelector("kbd")?.textContent.toLowerCase() === shortcut
        && new RegExp(`-${desk().view}( |$)`).test(button.closest(".stElementContainer").className));
  }

  function send(button) {
    asked = desk() && { run: desk().run, time: Date.now() };
    button.click();
  }

  function enter(input) {
    input?.focus();
    input?.select();
  }

  function submit() {
    document.activeElement.blur(); // which hands the text to Streamlit
    focusedView = null;
    asked = desk() && { run: desk().run, time: Date.now() };
    setTimeout(() => send(document.querySelector('.st-key-entry button[kind="primary"]')));
  }

  function type({ key }) {
    if (key === "Enter") submit();
    else if (key === "Tab") enter(inputs()[inputs().indexOf(document.activeElement) + 1]);
    else if (key === "Backspace") document.execCommand("delete");
    else document.execCommand("insertText", false, key);
  }

  function warn(text) {
    const toast = Object.assign(document.createElement("div"), { className: "toast error" });
    document.body.appendChild(toast).textContent = text;
    setTimeout(() => toast.remove(), 2500);
  }

  function catchUp() {
    const now = desk();
    if (!now) return;
    if (asked && asked.run === now.run && Date.now() - asked.time < PATIENCE) return;
    if (now.asks && focusedView !== now.view) {
      if (!inputs().length) return;
      if (!isTyping()) enter(inputs()[0]);
      focusedView = now.view;
    }
    if (asked && document.querySelector(".st-key-desk .toast.error")) ahead = [];
    asked = null;
    while (ahead.length && !asked) {
      const press = ahead.shift(), button = buttonFor(press);
      if (button?.closest('[class*="st-key-quick-"]')) send(button);
      else if (button) {
        ahead = [];
        warn(now.tooSoon);
      } else if (isTyping()) type(press);
    }
  }

  function moveInForm(press) {
    const stops = [modelField(), ...all(".model")];
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[press.key];
    const here = stops.indexOf(press.target);
    if (press.key === "Enter" && press.target.matches(".st-key-entry .stTextInput input")) submit();
    else if (step && (here > 0 || (here === 0 && press.key === "ArrowDown"))) stops[here + step]?.focus();
    else return false;
    return true;
  }

  function handle(press) {
    if (press.ctrlKey || press.metaKey || press.altKey || press.isComposing) return false;
    if (!desk()) [asked, ahead] = [null, []];
    catchUp();
    if (asked && (press.key.length === 1 || EDITING.includes(press.key))) {
      if (!press.repeat) ahead.push(press);
      return true;
    }
    if (moveInForm(press)) return true;
    // The browser scrolls what has the focus, and the page around the screen has no height.
    const main = document.querySelector('[data-testid="stMain"]');
    if (SCROLLING.includes(press.key) && desk() && !main.contains(document.activeElement)) {
      main.tabIndex = -1;
      main.focus({ preventScroll: true });
    }
    const button = desk() && buttonFor(press);
    if (button && !press.repeat) send(button);
    return Boolean(button);
  }

  window.addEventListener("keydown", (press) => {
    if (!handle(press)) return;
    press.preventDefault();
    press.stopImmediatePropagation();
  }, true);

  window.addEventListener("click", ({ target }) => {
    const model = target.closest(".model");
    if (!model) return;
    enter(modelField());
    document.execCommand("insertText", false, model.value);
    submit();
  });

  new MutationObserver(catchUp).observe(document.body, { childList: true, subtree: true });
})();
