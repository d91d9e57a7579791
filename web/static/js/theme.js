// Not a module: it has to run before the first paint, or a dark room gets a white flash.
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
}
