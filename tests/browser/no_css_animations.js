// With no graphics card, Streamlit's pulsing placeholders take a third of a visit's CPU time.
// The player draws on canvases, and so still moves.
const still = new CSSStyleSheet();
still.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important; }");
document.adoptedStyleSheets = [still];
