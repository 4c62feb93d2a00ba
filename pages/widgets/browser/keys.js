// Arrow keys step the film and P plays it. The clicker's keys do too, unless the page claims them.

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
const TYPING = "textarea, input:not([type=range], [type=checkbox], [type=radio]), [role=menu]";

export function listenForKeys(stage) {
  // A control reached with Tab keeps its arrow keys; one that was merely clicked does not.
  let tabbed = false;
  document.addEventListener("pointerdown", () => (tabbed = false), true);
  // Streamlit ignores its shortcuts while any input has the focus, a slider too.
  document.addEventListener("pointerup", ({ target }) => target.matches?.("[type=range]") && target.blur());

  const action = ({ key, target }) => {
    const { player } = stage;
    if (target.closest("[role=dialog]")) return null;
    if (key in CLICKER) {
      if (target.closest("textarea")) return null;
      if (stage.clicker) return () => stage.clicker(CLICKER[key]);
      return player.film && (() => player.step(CLICKER[key]));
    }
    if (!player.film || target.closest(TYPING)) return null;
    if (key.toLowerCase() === "p") return () => player.toggle();
    const keepsArrows = target.matches("[type=range]") || (tabbed && target.closest("[role=radiogroup]"));
    return key in ARROWS && !keepsArrows && (() => player.step(ARROWS[key]));
  };

  document.addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Tab") tabbed = true;
      if (!stage.element.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
      const behindDialog = document.querySelector("[data-testid=stDialog]") && !event.target.closest(TYPING);
      if (behindDialog && /^[a-z]$/i.test(event.key)) return event.stopPropagation();
      const act = event.key && action(event);
      if (!act) return;
      event.preventDefault();
      event.stopPropagation();
      act();
    },
    true,
  );
}
