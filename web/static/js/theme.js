// This screen’s theme and language. Not a module: it has to run before the first paint, or a dark room gets a white flash.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const page = document.documentElement;
  const apply = () => (page.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light"));
  apply();
  system.addEventListener("change", apply);
  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    localStorage.setItem("theme", page.dataset.theme === "dark" ? "light" : "dark");
    apply();
  });
  addEventListener("change", ({ target }) => {
    if (target.id !== "language") return;
    document.cookie = `language=${target.value}; path=/; max-age=${365 * 24 * 3600}; samesite=lax`;
    location.reload();
  });
}
