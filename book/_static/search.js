// Searches the book section by section, and links to the match. The build writes sections.js.
document.addEventListener("DOMContentLoaded", async () => {
  const results = document.getElementById("search-results");
  const query = new URLSearchParams(location.search).get("q")?.trim().slice(0, 200);
  if (!results || !query) return;
  const { make, quiet, loadData } = bookElements;
  const MOST_RESULTS = 50;
  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;

  const NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
  const [, quoted] = query.match(/^["“”'‘’](.+)["“”'‘’]$/) ?? [];
  // The API's top-level functions are listed as the examples call them.
  const wanted = (quoted ?? query).trim().replace(/^discourse_nlg(?=\.\w+$)/, "dn");
  // "10-shot" also finds "ten-shot".
  const words = wanted.split(/\s+/).map((word) => word
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/^\d+(?=-)/, (digits) => `(?:${digits}|${NUMBERS[digits] ?? digits})`));
  // "Figure 1" is not the start of "Figure 13".
  const patternOf = (source) => RegExp(source.replace(/\d$/, "$&(?!\\d)"), "i");
  const [phrase, each] = [patternOf(words.join("\\s+")), words.map(patternOf)];
  const fileOf = (address) => address.split(".html")[0].replaceAll("_", " ");
  const rank = ({ page, title, address, text }) => [
    // A chapter comes first for its own subject, which its file names if its title does not.
    page.endsWith(title) && fileOf(address) === wanted.toLowerCase(),
    title.toLowerCase() === wanted.toLowerCase(),
    page.endsWith(title) && phrase.test(title),
    phrase.test(title),
    phrase.test(text),
    !quoted && each.every((word) => word.test(`${title} ${text}`)),
  ].indexOf(true);

  function result({ page, title, address, text }) {
    const match = [phrase, ...each].map((pattern) => pattern.exec(text)).find(Boolean);
    const at = match?.index ?? 0;
    const [start, end] = [text.lastIndexOf(" ", at - 80) + 1, at + (match?.[0].length ?? 0)];
    const after = text.slice(end, end + 160).replace(text.length > end + 160 ? /\S*$/ : /$^/, "…");
    // The browser scrolls on from the section's heading to these words, if it can.
    const wholeWords = text.slice(text.lastIndexOf(" ", at) + 1, end + 40).split(" ").slice(0, words.length + 2).join(" ");
    const target = match && !phrase.test(title) ? `:~:text=${encodeURIComponent(wholeWords).replaceAll("-", "%2D")}` : "";
    return make(
      "li", {}, make("a", { href: address + target }, page.endsWith(title) ? page : `${title} (${page})`),
      make("p", { className: "context" }, start && "… ", text.slice(start, at), match && make("mark", {}, match[0]), after),
    );
  }

  try {
    const ranked = (await loadData("sections.js")).filter((section) => rank(section) >= 0).sort((a, b) => rank(a) - rank(b));
    // The words apart are a last resort.
    const whole = ranked.filter((section) => rank(section) < 5);
    const found = whole.length ? whole : ranked;
    const shown = found.length > MOST_RESULTS ? ` Here are the first ${MOST_RESULTS}.` : "";
    results.replaceChildren(
      quiet(`Sections that match: ${found.length}.${shown}`),
      make("ul", { className: "search" }, found.slice(0, MOST_RESULTS).map(result)),
    );
  } catch (error) {
    results.replaceChildren(quiet(error.message));
  }
});
