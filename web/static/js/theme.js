// This screen’s theme and language. Not a module: it has to run before the first paint, or a dark room gets a white flash.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const page = document.documentElement;
  const apply = () => (page.dataset.theme = localStorage.getItem("theme") || (system.matches ? "dark" : "light"));
  apply();
  system.addListener(apply); // Safari before 14 has no addEventListener here
  addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!target.closest("#menu") || target.closest("#full, #quit"))
      document.querySelector("#menu").removeAttribute("open");
    if (!target.closest("#theme")) return;
    localStorage.setItem("theme", page.dataset.theme === "dark" ? "light" : "dark");
    apply();
  });
  addEventListener("change", (event) => {
    const { id, value } = /** @type {HTMLSelectElement} */ (event.target);
    if (id !== "language") return;
    document.cookie = `language=${value}; path=/; max-age=${365 * 24 * 3600}; samesite=lax`;
    location.reload();
  });
}
