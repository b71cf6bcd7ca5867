// Puts an excerpt under each result of a search. The build writes PAGE_TEXTS.
document.addEventListener("DOMContentLoaded", () => {
  const results = document.getElementById("search-results");
  if (!results) return;
  new MutationObserver(() => {
    const query = new URLSearchParams(location.search).get("q")?.toLowerCase() ?? "";
    for (const link of results.querySelectorAll("li:not(:has(.context)) > a")) {
      const text = PAGE_TEXTS[link.getAttribute("href").split("#")[0]] ?? "";
      const places = [query, ...query.split(/\s+/)].map((word) => text.toLowerCase().indexOf(word));
      const place = places.find((found) => found >= 0) ?? 0;
      const start = text.lastIndexOf(" ", place - 80) + 1;
      const excerpt = document.createElement("p");
      excerpt.className = "context";
      excerpt.textContent = `${start ? "… " : ""}${text.slice(start, start + 240).replace(/\S*$/, "")}…`;
      link.parentElement.append(excerpt);
    }
  }).observe(results, { childList: true, subtree: true });
});
