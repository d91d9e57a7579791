"""Finding what does not fit on a page."""

# Anything that leaves the screen sideways, and any words that leave their button, tile, panel or banner.
OVERFLOWS = """() => {
  const found = [];
  const name = (part) => `${part.tagName}#${part.id}.${part.getAttribute("class")}`;
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  const tall = document.documentElement.scrollHeight > innerHeight + 1;
  if (tall && document.body.matches(".distant") && innerWidth > 1000) found.push("the scoreboard scrolls");
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, parent] = [texts.currentNode, texts.currentNode.parentElement];
    const shown = parent.checkVisibility({ visibilityProperty: true });
    if (!text.data.trim() || !shown || parent.closest(".unseen, .skip, #unmute, .scrolls, svg, textarea")) continue;
    const range = document.createRange();
    range.selectNodeContents(text);
    const words = range.getBoundingClientRect();
    const box = parent.closest(".button, .choice, .player, .chip, .piece, .notice, .call, .panel, dialog, body");
    const room = box.getBoundingClientRect();
    const slack = parseFloat(getComputedStyle(parent).fontSize) / 4; // a line's box is higher than its letters
    const over = Math.max(room.top - words.top, words.bottom - room.bottom);
    const high = box.matches(".button, .player") && over > slack;
    if (high || words.left < room.left - 1 || words.right > room.right + 1) found.push(`${text.data} in ${name(box)}`);
    else if (getComputedStyle(parent).textOverflow === "ellipsis" && parent.scrollWidth > parent.clientWidth)
      found.push(`${text.data} is cut`);
  }
  return found;
}"""


def overflows(page):
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return page.evaluate(OVERFLOWS)
